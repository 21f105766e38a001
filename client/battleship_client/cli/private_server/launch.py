"""A server of the command's own, for playing the computer when no other is running."""

import asyncio
import contextlib
import itertools
import os
import re
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from battleship_client import Address, ConnectionFailed, Refusal, live_games
from battleship_client.cli.errors import Problem
from battleship_client.cli.identity import guest_files
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.private_address import PrivateAddress

_FLAGS = ("--port=0", "--stop-with-stdin", "--abandon-idle-days=365")
_STOP_SECONDS = 10
# What a server says while the last one, whose client was killed a moment ago, is still stopping.
_STILL_HELD = "is using the data folder"


@contextlib.contextmanager
def if_needed(options: PlayOptions, *, server_named: bool) -> Iterator[PlayOptions]:
    """The options, moved to a private server for a computer game if no other server is named or running.

    An unfinished private game comes first, even if a server has been started since.
    """
    if options.computer is None or server_named:
        yield options
        return
    unfinished = [folder for folder in _folders() if guest_files.has_unfinished_game(folder / "guests")]
    with contextlib.ExitStack() as stack:
        folder = _claim_first(iter(unfinished), stack)
        if folder is None and not _answers(options.server):
            folder = _claim_first((_root() / str(number) for number in itertools.count(1)), stack)
        yield options if folder is None else replace(options, server=stack.enter_context(_serve(folder)))


def each_with_games() -> Generator[Address, None, None]:
    """Every private server that has been played on, each running until the next is asked for."""
    for folder in _folders():
        with contextlib.ExitStack() as stack:
            if _claim_first(iter([folder]), stack):
                yield stack.enter_context(_serve(folder))
            elif (note := folder / "port").exists() and (port := note.read_text()).isdecimal():
                yield PrivateAddress("127.0.0.1", int(port), folder=folder)


def _root() -> Path:
    """Apart from a normal server's data folder, so that neither keeps the other out."""
    return guest_files.home() / "private"


def _folders() -> list[Path]:
    return sorted(path.parent for path in _root().glob("*/guests"))


def _answers(server: Address) -> bool:
    try:
        asyncio.run(live_games(server))
    except ConnectionFailed:
        return False
    except Refusal:
        pass
    return True


def _claim_first(folders: Iterator[Path], stack: contextlib.ExitStack) -> Path | None:
    """The first folder that no other command is using, locked until the stack closes."""
    for folder in folders:
        lock = FileLock(folder / "private.lock")
        try:
            _root().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            lock.acquire(blocking=False)
            stack.callback(lock.release)
            (folder / "port").unlink(missing_ok=True)
        except Timeout:
            continue
        except OSError as fault:
            raise Problem(
                f"Cannot keep a private server's games in {folder}: {fault.strerror}. "
                "BATTLESHIP_HOME chooses another folder."
            ) from None
        return folder
    return None


@contextlib.contextmanager
def _serve(folder: Path) -> Iterator[PrivateAddress]:
    log = folder / "server.log"
    deadline = time.monotonic() + _STOP_SECONDS
    while True:
        with _process(folder, log) as process:
            assert process.stdout is not None
            if started := re.search(rb"http://127\.0\.0\.1:(\d+)", process.stdout.readline()):
                (folder / "port").write_bytes(started[1])
                yield PrivateAddress("127.0.0.1", int(started[1]), folder=folder)
                return
        cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
        if _STILL_HELD not in cause or time.monotonic() > deadline:
            raise Problem(f"Cannot start a private server. {cause or f'It left no word in {log}.'}")


@contextlib.contextmanager
def _process(folder: Path, log: Path) -> Iterator["subprocess.Popen[bytes]"]:
    """It stops when its stdin closes, and so also when this process is killed."""
    with log.open("wb") as errors:
        process = subprocess.Popen(
            # -P, so that a file in the current folder cannot stand in for one of the server's modules.
            [sys.executable, "-P", "-m", "battleship_server", *_FLAGS, f"--data-dir={folder}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=_environment(),
            # Out of reach of the terminal's Ctrl-C, so that the client can say goodbye first.
            start_new_session=True,
        )
    with process:
        try:
            yield process
        finally:
            assert process.stdin is not None
            process.stdin.close()
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _environment() -> dict[str, str]:
    """Settings meant for a real server, such as BATTLESHIP_LAN, would make this one less than private."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("BATTLESHIP_")}
    if os.name != "nt":
        return variables
    if redis_url := os.environ.get("BATTLESHIP_REDIS_URL"):
        return variables | {"BATTLESHIP_REDIS_URL": redis_url}
    raise Problem(
        "No server is running, and a private one needs Redis, which does not run on Windows itself. "
        "Start a server with `docker compose up`, give --server, or set BATTLESHIP_REDIS_URL."
    )
