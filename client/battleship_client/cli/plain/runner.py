"""Running a line-by-line command that needs a server."""

import asyncio
from collections.abc import Awaitable, Coroutine
from typing import Any, TypeVar

import typer

from battleship_client import Address, ConnectionFailed
from battleship_client.cli.errors import Problem
from battleship_client.cli.text import hints

_SCRIPT_RECONNECT_SECONDS = 120
ANSWER_SECONDS = 30

_T = TypeVar("_T")


def reconnect_limit(*, attended: bool) -> float | None:
    """A client's `give_up_after`. In a script nobody may be there to press Ctrl-C."""
    return None if attended else _SCRIPT_RECONNECT_SECONDS


def run_command(command: Coroutine[Any, Any, _T], server: Address, *instead: str) -> _T:
    """`instead` is what else to suggest if no server is running on this computer."""
    try:
        return asyncio.run(command)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    except ConnectionFailed as fault:
        if not (server.is_local and fault.refused):
            raise
        raise Problem("\n".join([str(fault), hints.START_A_SERVER, *instead])) from None


async def with_timeout(work: Awaitable[_T], *doubt: str) -> _T:
    """For a short command, as the SDK waits out any outage. `doubt` is added to the timeout's message."""
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            return await work
    except TimeoutError:
        silence = f"The server did not answer in {ANSWER_SECONDS} s. It may be down, or being upgraded."
        raise Problem("\n".join([silence, *doubt])) from None
