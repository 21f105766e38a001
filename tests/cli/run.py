"""The real command, as a person or a script meets it."""

import asyncio
import contextlib
import io
import os
import re
import sys

import pytest

from battleship_client.cli.main import main


class Run:
    """One `battleship` process, on pipes or on a terminal, with stderr in its output."""

    def __init__(self):
        self.output = ""
        self._read_to = 0
        self._terminal = None

    async def start(self, words, env, terminal):
        command = [sys.executable, "-W", "error", "-m", "battleship_client", *map(str, words)]
        if not terminal:
            pipe = asyncio.subprocess.PIPE
            self.process = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.STDOUT, env=env
            )
            self._reader = self.process.stdout
            return self
        self._terminal, far = os.openpty()
        self.process = await asyncio.create_subprocess_exec(
            *command, stdin=far, stdout=far, stderr=far, env=env
        )
        os.close(far)
        self._reader = asyncio.StreamReader()
        self._transport, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(self._reader), os.fdopen(os.dup(self._terminal), "rb", 0)
        )
        return self

    def type(self, *lines):
        data = b"".join((line if isinstance(line, bytes) else line.encode()) + b"\n" for line in lines)
        if self._terminal is None:
            self.process.stdin.write(data)
        else:
            os.write(self._terminal, data)

    def end_input(self):
        self.process.stdin.close()

    async def expect(self, pattern):
        """Read on to the next match."""
        while not (found := re.compile(pattern).search(self.output, self._read_to)):
            assert await self._read(), f"ended without {pattern!r}:\n{self.output}"
        self._read_to = found.end()
        return found

    async def finish(self):
        while await self._read():
            pass
        assert "Traceback" not in self.output, self.output
        assert "Warning" not in self.output, self.output
        return await self.process.wait()

    async def kill(self):
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        if self._terminal is None:
            self.end_input()
        await self.finish()

    async def close(self):
        try:
            await self.kill()
        finally:
            if self._terminal is not None:
                self._transport.close()
                os.close(self._terminal)

    async def _read(self):
        try:
            data = await asyncio.wait_for(self._reader.read(2**16), 40)
        except TimeoutError:
            raise AssertionError(f"no more output after:\n{self.output}") from None
        except OSError:
            # This is how a terminal says that its program has gone.
            return False
        self.output += data.decode(errors="replace").replace("\r", "")
        return bool(data)


def call_main(words):
    """The exit code, and stdout with stderr."""
    output = io.StringIO()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:  # noqa: PT012
        patch.setattr(sys, "argv", ["battleship", *map(str, words)])
        for name, stream in [("stdin", io.StringIO()), ("stdout", output), ("stderr", output)]:
            patch.setattr(sys, name, stream)
        main()
    return ended.value.code, output.getvalue()
