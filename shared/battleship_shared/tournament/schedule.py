"""What a tournament does by itself: it starts, pairs those who are ready, forfeits the absent, and ends."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from battleship_shared.tournament import events
from battleship_shared.tournament.state import Match, TournamentState
from battleship_shared.tournament.terms import MAX_ARENA_GAMES, MAX_OPEN_DAYS, TournamentStatus

REMATCH_AFTER = 3000
"""How long an arena looks for another opponent before it pairs the same two again."""
LONGEST_EXTENSION = 5 * 60_000

Outage = Callable[[int, int], bool | None]
"""Whether the server failed between two times; None while it is too early to say."""


def due(
    state: TournamentState, now: int, outage: Outage, new_code: Callable[[Random], str]
) -> list[events.Event]:
    """The events that have fallen due. Each concerns other players, so they can be stored together."""

    def pair(players: tuple[str, str], last_first: int | None) -> events.Paired:
        # Should a failover take this event back, the same two fleets make the same game, and not a second
        # one that the first would give away. The salts are secret, so nobody can foresee the draw.
        rng = Random("".join(state.ready[player].secrets.salt for player in players))
        first = rng.randrange(2) if last_first is None else 1 - last_first
        return events.Paired(f"{rng.getrandbits(48):012x}", new_code(rng), players, first)

    if state.status is TournamentStatus.OPEN:
        return [_at_starting_time(state)] if now >= _waits_until(state) else []
    if state.finished:
        return []
    if _is_closing(state, now):
        return [] if any(match.playing for match in state.matches) else [events.Ended()]
    found: list[events.Event] = []
    for match in state.matches:
        if match.ready_by is None:
            continue
        if all(player in state.ready for player in match.pair):
            found.append(pair(match.pair, match.first))
        elif event := _if_absent(state, match, match.ready_by, now, outage):
            found.append(event)
    if state.is_arena:
        found += [pair(players, None) for players in _arena_pairs(state, now)]
    return found


def next_due(state: TournamentState, now: int) -> int | None:
    """When time alone may next make something due. A time that is past means that it is being waited for."""
    if state.status is TournamentStatus.OPEN:
        return _waits_until(state)
    if state.finished or _is_closing(state, now):
        return None
    times = [state.ends, *(match.ready_by for match in state.matches)]
    if state.is_arena and len(waiting := _waiting(state)) > 1:
        times.append(state.ready[waiting[1]].since + REMATCH_AFTER)
    return min(filter(None, times), default=None)


def can_start(state: TournamentState) -> bool:
    return state.is_arena or len(state.entrants) >= 2


def _waits_until(state: TournamentState) -> int:
    return state.starts or state.waiting_since + MAX_OPEN_DAYS * 86_400_000


def _at_starting_time(state: TournamentState) -> events.Event:
    if state.starts is None:
        return events.Ended()
    return events.Started() if can_start(state) else events.Postponed()


def _is_closing(state: TournamentState, now: int) -> bool:
    return state.is_arena and (now >= (state.ends or 0) or state.result_count >= MAX_ARENA_GAMES)


def _if_absent(
    state: TournamentState, match: Match, ready_by: int, now: int, outage: Outage
) -> events.Event | None:
    one, other = match.pair
    out = state.entrants[one].out is not None, state.entrants[other].out is not None
    if any(out):
        return events.Forfeited(one, out)
    window = min(1000 * state.terms.no_show_seconds, LONGEST_EXTENSION)
    if now < ready_by or (at_fault := outage(ready_by - window, ready_by)) is None:
        return None
    if at_fault:
        return events.Extended(one, now + window)
    return events.Forfeited(one, (one not in state.ready, other not in state.ready))


def _waiting(state: TournamentState) -> list[str]:
    return [player for player in state.ready if player not in state.match_of]


def _arena_pairs(state: TournamentState, now: int) -> Iterator[tuple[str, str]]:
    """Whoever has waited longest goes first, and takes the next who is not their last opponent."""

    def just_met(one: str, other: str) -> bool:
        return state.entrants[one].last_opponent == other or state.entrants[other].last_opponent == one

    def nobody_else_will_come(other: str) -> bool:
        others = islice((each for each in state.entrants.values() if not each.out), 2, None)
        return now >= state.ready[other].since + REMATCH_AFTER or next(others, None) is None

    waiting = _waiting(state)
    while len(waiting) > 1:
        one = waiting.pop(0)
        other = next((each for each in waiting if not just_met(one, each)), None)
        if other is None and nobody_else_will_come(waiting[0]):
            other = waiting[0]
        if other is not None:
            waiting.remove(other)
            yield one, other
