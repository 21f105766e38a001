"""Referee processes, which leave Ctrl-C to their parent, and do not outlive it."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

from battleship_client.bots.processes.signals import ignoring_ctrl_c

# The only way that Windows has, and the only one that leaves a child none of its parent's memory.
_SPAWN = multiprocessing.get_context("spawn")
_PARTING_SECONDS = 2

Line = Any
"""One end of a pipe. Its class differs on Windows."""


class RefereeProcess:
    """Runs `work(line, lifeline, *arguments)`, which should hand its lifeline to `hold_on`."""

    def __init__(self, work: Callable[..., None], *arguments: object) -> None:
        self.line: Line
        self.lifeline: Line
        self.line, far_line = _SPAWN.Pipe()
        self.lifeline, far_lifeline = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=work, args=(far_line, far_lifeline, *arguments))
        with far_line, far_lifeline, ignoring_ctrl_c():
            self.process.start()

    def stop(self) -> None:
        """Whoever reads `line` closes it."""
        self.lifeline.close()
        self.process.join(_PARTING_SECONDS)
        self.process.kill()
        self.process.join()


def hold_on(lifeline: Line, let_go: Callable[[], object]) -> None:
    """In a child: call `let_go` and end, when the parent closes the lifeline or dies."""

    def listen() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        let_go()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=listen, daemon=True).start()
