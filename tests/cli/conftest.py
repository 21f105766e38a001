import asyncio
import contextlib

import pytest

from tests.cli.run import Run, call_main
from tests.sdk.hasty import hasty
from tests.support.players import bob, fleet_file, pool
from tests.support.processes import clean_environment

__all__ = ["bob", "fleet_file", "hasty", "pool"]


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
async def battleship(server, home):
    """`await battleship("play", ...)` starts the command, on one computer, against the shared server."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(*words, terminal=False, **variables):
            settings = {"BATTLESHIP_HOME": str(home), "BATTLESHIP_SERVER": server.url} | variables
            run = await Run().start(words, clean_environment(**settings), terminal)
            stack.push_async_callback(run.close)
            return run

        yield start


@pytest.fixture
def run(server, home, monkeypatch):
    """`await run("verify", ..., status=0)` gives the output of a command that has no input to read.

    It calls the real entry point in this process, which saves starting another.
    """
    monkeypatch.setenv("BATTLESHIP_HOME", str(home))
    monkeypatch.setenv("BATTLESHIP_SERVER", server.url)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    async def run(*words, status=0):
        code, output = await asyncio.to_thread(call_main, words)
        assert code == status, output
        return output

    return run
