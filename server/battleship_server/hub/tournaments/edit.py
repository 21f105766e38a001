"""Changing a stored tournament without opening a room on it. The nodes that hold it hear of it as usual."""

from collections.abc import Callable, Sequence

from battleship_server.hub.tournaments.log import TournamentLog
from battleship_server.store.store import Store
from battleship_shared.tournament.events import Event
from battleship_shared.tournament.state import TournamentState

Decision = Callable[[TournamentState], Sequence[Event]]
"""Looks at a tournament and gives the events to add, or raises a Refusal."""


async def edit_tournament(store: Store, code: str, decide: Decision) -> bool:
    """False if there was nothing to add. The log keeps no trace of what the events replace."""
    log = TournamentLog(store, code)
    await log.catch_up()
    while (events := decide(log.state)) and not await log.append(events):
        await log.catch_up()
    while not await log.compact():
        await log.catch_up()
    return bool(events)
