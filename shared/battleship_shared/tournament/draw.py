"""Who meets whom. Players come best first, and None is a bye."""

from collections.abc import Sequence

Pair = tuple[str | None, str | None]


def round_robin(players: Sequence[str]) -> list[list[Pair]]:
    """The circle method: one player stays in place, and the others move round by one for each round."""
    seats: list[str | None] = [*players, None] if len(players) % 2 else [*players]
    fixed, *circle = seats
    rounds = []
    for _ in circle:
        seats = [fixed, *circle]
        rounds.append([(seats[n], seats[-1 - n]) for n in range(len(seats) // 2)])
        circle = [circle[-1], *circle[:-1]]
    return rounds


def bracket(players: Sequence[str]) -> list[Pair]:
    """A knockout's first round. The best seeds get the byes, and meet each other as late as possible."""
    order = [0]
    while len(order) < len(players):
        order = [place for seed in order for place in (seed, 2 * len(order) - 1 - seed)]
    places = [players[seed] if seed < len(players) else None for seed in order]
    return list(zip(places[::2], places[1::2], strict=True))
