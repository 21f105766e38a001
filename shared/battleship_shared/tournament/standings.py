"""The order of a tournament's entrants, and who has won it."""

from collections import defaultdict
from typing import NamedTuple

from battleship_shared.tournament.state import Entrant, TournamentState
from battleship_shared.tournament.terms import EntrantState, TournamentFormat


class Place(NamedTuple):
    entrant: Entrant
    rank: int
    tie_breaks: tuple[int, ...]


def standings(state: TournamentState) -> list[Place]:
    """Best first. Those who are level share a rank, and those who were removed come last."""
    tie_breaks = _tie_breaks(state)

    def merit(entrant: Entrant) -> tuple[int, ...]:
        then = (-entrant.losses,) if state.is_arena else tie_breaks[entrant.player.id]
        return entrant.out is not EntrantState.REMOVED, entrant.points, not entrant.eliminated, *then

    ranks: dict[tuple[int, ...], int] = {}
    by_seed = sorted(state.entrants.values(), key=lambda entrant: entrant.seed or 0)
    return [
        Place(entrant, ranks.setdefault(merit(entrant), number), tie_breaks[entrant.player.id])
        for number, entrant in enumerate(sorted(by_seed, key=merit, reverse=True), 1)
    ]


def winners(state: TournamentState, places: list[Place]) -> list[Entrant]:
    """Only its final wins a knockout."""
    least = state.round_count if state.terms.format is TournamentFormat.KNOCKOUT else 1
    return [
        entrant
        for entrant, rank, _ in places
        if state.finished and rank == 1 and entrant.points >= (least or 1)
        if entrant.out is not EntrantState.REMOVED
    ]


def _tie_breaks(state: TournamentState) -> dict[str, tuple[int, ...]]:
    """In a round robin: wins against those on the same points, then the points of everybody beaten."""
    if state.terms.format is not TournamentFormat.ROUND_ROBIN:
        return defaultdict(tuple)
    head_to_head, beaten = dict.fromkeys(state.entrants, 0), dict.fromkeys(state.entrants, 0)
    for matches in state.rounds[: state.round]:
        for match in filter(lambda match: match.played, matches):
            one, other = match.pair
            for player, rival, wins in (one, other, match.wins[0]), (other, one, match.wins[1]):
                points = state.entrants[rival].points
                head_to_head[player] += wins * (points == state.entrants[player].points)
                beaten[player] += wins * points
    return {player: (head_to_head[player], beaten[player]) for player in state.entrants}
