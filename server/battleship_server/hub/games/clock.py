"""What happens when a turn's deadline passes. Nobody loses a turn to the server's own downtime."""

from collections.abc import Callable

from battleship_server.hub.games import endings
from battleship_server.hub.games.moves import SECURE_RANDOM, entry_id
from battleship_server.hub.node import LEASE, LONGEST_GAP, Node
from battleship_shared.game.rules import MISSED_TURNS_TO_FORFEIT
from battleship_shared.record import entries
from battleship_shared.record.state import GameState


def overdue(
    state: GameState, node: Node, nodes_relied_on: Callable[[int, int], list[str]], delay: int
) -> entries.Entry | None:
    """An extension, or the missed turn's entry; None while it is too early to say which."""
    began, deadline, now = state.clock_set_at, state.deadline, node.now()
    seat = state.started_game().turn
    if began is None or deadline is None or seat is None or now < deadline:
        return None
    if delay > LONGEST_GAP:
        # The entry that began the turn was held up on its way, perhaps by the other player's node.
        return entries.ClockSet(entry_id(), now)
    at_fault = outage(node, nodes_relied_on(seat, began), began, deadline)
    if at_fault is None:
        return None
    return entries.ClockSet(entry_id(), now) if at_fault else _missed_turn(state, seat, now)


def outage(node: Node, relied_on: list[str], began: int, deadline: int) -> bool | None:
    """Whether any of those nodes failed since `began`; None until each is heard from after the deadline."""
    too_early = False
    for name in relied_on:
        lease = node.lease(name)
        died_since = name not in node.alive and lease.beat + LEASE > began
        if died_since or lease.steady_since > began:
            return True
        too_early |= name in node.alive and lease.beat < deadline
    return None if too_early else False


def _missed_turn(state: GameState, seat: int, now: int) -> entries.Entry:
    if not state.has_fired(seat) or state.missed_turns[seat] + 1 >= MISSED_TURNS_TO_FORFEIT:
        return endings.time_out(state, seat, now)
    game = state.started_game()
    squares = tuple(SECURE_RANDOM.sample(game.fields[1 - seat].unshot, game.shots_due))
    return entries.ShotsFired(entry_id(), now, seat, squares, auto=True)
