"""The two levels that play by rules of thumb, as people do."""

from collections.abc import Iterator, Sequence

from battleship_shared.game.chart import Chart
from battleship_shared.game.square import Square
from battleship_shared.strategy.base import Shortlist, Strategy


class Easy(Strategy):
    """Fires at random until it hits, then tries the squares next to its hits."""

    def study(self, chart: Chart) -> Shortlist:
        return _first_of(chart, _beside_hits(chart), chart.unshot)


class Medium(Strategy):
    """Hunts on one colour of a chessboard, and follows a line of hits to its ends."""

    def study(self, chart: Chart) -> Shortlist:
        unshot = chart.unshot
        colour = [square for square in unshot if (square.row + square.column) % 2 == 0]
        if all(kind.length == 1 for kind in chart.afloat):
            colour = unshot
        return _first_of(chart, list(_line_ends(chart)), _beside_hits(chart), colour, unshot)


def _beside_hits(chart: Chart) -> list[Square]:
    return [near for hit in chart.hits for near in hit.neighbours]


def _line_ends(chart: Chart) -> Iterator[Square]:
    for hit in chart.hits:
        for near in hit.neighbours:
            if near in chart.hits and (
                beyond := Square.at(2 * near.row - hit.row, 2 * near.column - hit.column)
            ):
                yield beyond


def _first_of(chart: Chart, *preferences: Sequence[Square]) -> Shortlist:
    known = chart.ruled_out.union(chart.shots)

    def shortlist(chosen: Sequence[Square]) -> Sequence[Square]:
        closed = known.union(chosen)
        for squares in preferences:
            if found := [square for square in squares if square not in closed]:
                return found
        return ()

    return shortlist
