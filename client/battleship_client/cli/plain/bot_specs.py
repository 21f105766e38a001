"""The BOT... argument of `arena` and `tournament bots`."""

import contextlib
from collections.abc import Sequence

from battleship_client.bots import BotError
from battleship_client.bots.arena.entrants import gather
from battleship_client.cli.errors import BadOption
from battleship_client.loadtest.run.open_files import raise_open_file_limit


def find_bots(specs: Sequence[str], *, keep_going: bool, files_each: int) -> tuple[list[str], list[str]]:
    """The bots, and what was passed over. It raises the limit on open files to suit them."""
    try:
        bots, passed_over = gather(specs, keep_going=keep_going)
    except BotError as fault:
        raise BadOption(str(fault)) from None
    if not bots:
        raise BadOption(f"None of these is a bot: {', '.join(passed_over)}.")
    # If the system allows too few, each bot that cannot start says so.
    with contextlib.suppress(ValueError):
        raise_open_file_limit(files_each * len(bots))
    return bots, passed_over
