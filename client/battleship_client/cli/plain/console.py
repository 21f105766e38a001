"""Lines in and out, without blocking the event loop."""

import asyncio
import contextlib
import io
import shutil
import sys
import threading
from typing import cast

from battleship_client.cli.errors import Problem
from battleship_client.cli.text.layout import printable, wrapped

_MAX_LINE_BYTES = 4096


class InputEnded(Problem):
    """There are no more lines to read."""


class Console:
    """On a terminal, someone may type at any time. From a pipe, a line is read only when one is needed."""

    def __init__(self) -> None:
        self.interactive = all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))
        self._line: asyncio.Future[str | None] | None = None
        self._prompt = ""

    def say(self, *lines: str) -> None:
        """Print above the open prompt, if there is one."""
        if lines:
            prompt = self._prompt
            self._close_prompt()
            text = printable("\n".join(lines))
            print(wrapped(text, shutil.get_terminal_size().columns) if self.interactive else text, flush=True)
            self._open_prompt(prompt)

    async def ask(self, prompt: str = "") -> str:
        """Cancelling it loses nothing: the line that was awaited goes to the next call."""
        if self.interactive:
            self._open_prompt(prompt)
        elif prompt:
            self.say(prompt)
        if self._line is None:
            self._line = _read_in_thread()
        try:
            line = await asyncio.shield(self._line)
            if line is None:
                raise InputEnded
            self._line, self._prompt = None, ""
            return line
        finally:
            self._close_prompt()

    def _open_prompt(self, prompt: str) -> None:
        self._prompt = prompt
        if prompt:
            print(printable(prompt), end=" ", flush=True)

    def _close_prompt(self) -> None:
        if self._prompt:
            self._prompt = ""
            print(flush=True)


def _read_in_thread() -> "asyncio.Future[str | None]":
    """Windows cannot poll stdin, and an executor's thread would hold up the exit until Enter was pressed."""
    loop = asyncio.get_running_loop()
    line: asyncio.Future[str | None] = loop.create_future()

    def read() -> None:
        text = _read_line()
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(line.set_result, text)

    threading.Thread(target=read, daemon=True).start()
    return line


def _read_line() -> str | None:
    try:
        # Past the buffer: Python aborts at exit if a daemon thread is holding that buffer's lock.
        raw = cast(io.RawIOBase, cast(io.BufferedReader, sys.stdin.buffer).raw)
        line = raw.readline(_MAX_LINE_BYTES)
        rest = line
        while len(rest) == _MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = raw.readline(_MAX_LINE_BYTES)
    except (AttributeError, OSError, ValueError):
        return None
    if not line:
        return None
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return line.decode(sys.stdin.encoding, errors="replace").strip()
