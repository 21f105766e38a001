"""Running a line-by-line command that needs a server."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import typer

from battleship_client import Address, ConnectionFailed
from battleship_client.cli.errors import Problem
from battleship_client.cli.text import hints

# Nobody may be there to press Ctrl-C in a script, so it does not reconnect for ever.
SCRIPT_RECONNECT_SECONDS = 120


def run_command(command: Coroutine[Any, Any, None], server: Address, *instead: str) -> None:
    """`instead` is what else to suggest if no server is running on this computer."""
    try:
        asyncio.run(command)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    except ConnectionFailed as fault:
        if not (server.is_local and fault.refused):
            raise
        raise Problem("\n".join([str(fault), hints.START_A_SERVER, *instead])) from None
