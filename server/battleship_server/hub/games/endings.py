"""Every way in which a game ends, other than by its last shot. Each function gives the entry for one."""

from battleship_server.hub.games.moves import check_not_over, entry_id, seat_of
from battleship_shared import Player
from battleship_shared.record.entries import GameEnded, Reason
from battleship_shared.record.state import GameState


def resign(state: GameState, player: Player, now: int) -> GameEnded:
    seat = seat_of(state, player)
    check_not_over(state)
    if state.game is None:
        return GameEnded(entry_id(), now, None, Reason.ABORTED)
    return GameEnded(entry_id(), now, 1 - seat, Reason.RESIGNED)


def time_out(state: GameState, seat: int, now: int) -> GameEnded:
    """The clock ends the game. Nobody wins against a player who never fired."""
    if state.has_fired(seat):
        return GameEnded(entry_id(), now, 1 - seat, Reason.TIMEOUT)
    return GameEnded(entry_id(), now, None, Reason.ABORTED)


def abandon(now: int) -> GameEnded:
    return GameEnded(entry_id(), now, None, Reason.ABANDONED)


def restore(state: GameState, lost: GameState, now: int) -> GameEnded | None:
    """A failover took an ending back after both fleets were shown. A win needs shots that may be gone."""
    if state.over:
        return None
    if state.game and lost.reason is Reason.RESIGNED:
        return GameEnded(entry_id(), now, lost.started_game().winner, Reason.RESIGNED)
    return abandon(now)
