"""Every way in which a game ends, other than by its last shot. Each function gives the entry for one."""

import math
from typing import NamedTuple

from battleship_server.hub.games.moves import check_not_over, entry_id, seat_of
from battleship_server.settings import SECOND
from battleship_shared import Cause, ErrorCode, Player, Refusal
from battleship_shared.record.entries import GameEnded, Reason
from battleship_shared.record.state import GameState


class ShownEnding(NamedTuple):
    """What can be kept of an ending that a failover takes back. A win needs shots that may be gone."""

    resigned_to: int | None = None

    @classmethod
    def of(cls, state: GameState) -> "ShownEnding":
        return cls(state.started_game().winner if state.reason is Reason.RESIGNED else None)


def resign(state: GameState, player: Player, now: int) -> GameEnded | None:
    seat = seat_of(state, player)
    check_not_over(state)
    if state.game is None:
        return withdraw_invite(state, now)
    return GameEnded(entry_id(), now, 1 - seat, Reason.RESIGNED)


def withdraw_invite(state: GameState, now: int) -> GameEnded | None:
    return None if state.over else GameEnded(entry_id(), now, None, Reason.ABORTED)


def claim(state: GameState, seat: int, win: bool, allowed_at: int | None, now: int) -> GameEnded:
    """Only a clock binds a player to stay, so only a running one makes leaving a loss."""
    check_not_over(state)
    state.started_game()
    if allowed_at is None:
        raise Refusal(ErrorCode.OPPONENT_PRESENT, "Your opponent is still here.")
    if now < allowed_at:
        seconds = math.ceil((allowed_at - now) / SECOND)
        message = f"Your opponent has {seconds} s left to come back."
        raise Refusal(ErrorCode.OPPONENT_PRESENT, message, Cause.TOO_EARLY, {"seconds": seconds})
    if (win or state.terms.tournament) and state.deadline is not None:
        return GameEnded(entry_id(), now, seat, Reason.LEFT)
    reason = Reason.ABANDONED if state.has_fired(0) and state.has_fired(1) else Reason.ABORTED
    return GameEnded(entry_id(), now, None, reason)


def time_out(state: GameState, seat: int, now: int) -> GameEnded:
    """The clock ends the game. Nobody wins against a player who never fired, except in a tournament."""
    if state.has_fired(seat) or state.terms.tournament:
        return GameEnded(entry_id(), now, 1 - seat, Reason.TIMEOUT)
    return GameEnded(entry_id(), now, None, Reason.ABORTED)


def abandon(now: int) -> GameEnded:
    return GameEnded(entry_id(), now, None, Reason.ABANDONED)


def restore(state: GameState, lost: ShownEnding, now: int) -> GameEnded | None:
    """Both fleets have been shown, so the game cannot go on."""
    if state.over:
        return None
    if state.game and lost.resigned_to is not None:
        return GameEnded(entry_id(), now, lost.resigned_to, Reason.RESIGNED)
    return abandon(now)
