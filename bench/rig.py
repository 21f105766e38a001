"""What the server benchmarks share. Servers and Redis run on core 0, and whatever drives them on core 1."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import psutil

SERVER = (sys.executable, "-m", "battleship_server")
_DURABLE = ("--save", "", "--appendonly", "yes", "--appendfsync", "always")


@dataclass(frozen=True)
class Running:
    port: int
    process: psutil.Process

    @property
    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return float(times.user + times.system + times.children_user + times.children_system)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def listening(port: int, *command: object) -> Iterator[Running]:
    """Run a command on core 0, until it accepts connections and then until the block ends."""
    words = ["taskset", "-c", "0", *map(str, command)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=os.environ | {"NODE_ENV": "production"})
    try:
        while True:
            if process.poll() is not None:
                sys.exit(f"This stopped before it listened: {' '.join(words)}")
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield Running(port, psutil.Process(process.pid))
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def redis(*flags: object) -> Iterator[Running]:
    """One that syncs every write to disk."""
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        listening(
            port, "redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder, *_DURABLE, *flags
        ) as it,
    ):
        yield it


def server(
    store: Running, *flags: object, command: Sequence[str] = SERVER
) -> contextlib.AbstractContextManager[Running]:
    port = free_port()
    return listening(port, *command, "--port", port, "--redis-url", f"redis://127.0.0.1:{store.port}", *flags)
