"""The two levels that count the ways in which the ships afloat can lie."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from random import Random

from battleship_shared.game.chart import Chart
from battleship_shared.game.fleet import Fleet
from battleship_shared.game.rules import Rules
from battleship_shared.game.square import SQUARES, Square
from battleship_shared.strategy.base import Shortlist, Strategy
from battleship_shared.strategy.bitboard import Berth, board, counts
from battleship_shared.strategy.covers import covers
from battleship_shared.strategy.hiding import hidden_fleet
from battleship_shared.strategy.rim_bias import rim_bias
from battleship_shared.strategy.survey import Spread, Survey

_URGENCY = {2: 9.0, 3: 1.7}
"""Short ships take longest to find, and the search for them turns up the long ones on the way."""
_URGENCY_WITH_HITS = {2: 3.0, 3: 1.5}
_LATTICE_BONUS = 1.27
_LATTICE_BONUS_WITH_HITS = 1.08
_NEGLECT = 1e-3
"""Covers this much less likely than another are many, and next to never change the choice."""


class Hard(Strategy):
    """Fires where most ways to lie cross, leaning to a lattice that the shortest ship cannot slip through."""

    def study(self, chart: Chart) -> Shortlist:
        return _Study(Survey(chart), rim=1).shortlist


class Expert(Strategy):
    """As `Hard`, but it learns how much its opponent likes the rim, and hides its own fleet."""

    def study(self, chart: Chart) -> Shortlist:
        survey = Survey(chart)
        return _Study(survey, rim_bias(survey)).shortlist

    def fleet(self, rules: Rules, rng: Random) -> Fleet:
        return hidden_fleet(rules, rng)


class _Study:
    """What a turn's shots share. A berth along the rim counts `rim` times."""

    def __init__(self, survey: Survey, rim: float) -> None:
        self._survey = survey
        self._rim = rim
        self._spreads = {length: Spread(length, survey.open_sea) for length in survey.afloat}
        self._unhit: dict[int, float] = dict(survey.afloat)
        """How many ships of each length are expected to have no hit yet."""
        self._wounded: dict[Berth, float] = defaultdict(float)
        """The chance that a ship lies in each berth that crosses a hit."""
        if survey.hits:
            ways = {length: spread.weight(rim) for length, spread in self._spreads.items()}
            found = covers(survey, ways, rim, _NEGLECT)
            total = sum(cover[0] for cover in found)
            for weight, berths, _, _ in found:
                for berth in berths:
                    self._wounded[berth] += weight / total
            for berth, chance in self._wounded.items():
                self._unhit[berth.length] -= chance

    def shortlist(self, chosen: Sequence[Square]) -> list[Square]:
        survey, aimed = self._survey, board(set(chosen))
        if not survey.afloat:
            return []
        # One hit is enough to find a ship, so a salvo does not search the same berth twice.
        spreads = {n: Spread(n, survey.open_sea & ~aimed) for n in survey.afloat} if aimed else self._spreads
        scores = self._search_scores(spreads)
        for berth, chance in self._wounded.items():
            for number in berth.numbers:
                scores[number] += chance
        for square in (*survey.chart.hits, *chosen):
            scores[square.number] = 0
        shortest = min(spreads)
        bonus = _LATTICE_BONUS_WITH_HITS if survey.hits else _LATTICE_BONUS
        for number in _cheapest_lattice(shortest, spreads[shortest]):
            scores[number] *= bonus
        good = max(scores) * (1 - 1e-9)
        if not good and chosen:
            # The salvo already crosses every berth, so its other shots may as well be the second in one.
            scores = self._search_scores(self._spreads)
            return [square for square in SQUARES if scores[square.number] > 0 and square not in chosen]
        return [square for square, score in zip(SQUARES, scores, strict=True) if score > good]

    def _search_scores(self, spreads: dict[int, Spread]) -> list[float]:
        scores = [0.0] * len(SQUARES)
        for length, spread in spreads.items():
            if spread.ways and self._unhit[length] > 0:
                urgency = (_URGENCY_WITH_HITS if self._survey.hits else _URGENCY).get(length, 1)
                each = urgency * self._unhit[length] / spread.weight(self._rim)
                scores = _plus(scores, each, spread.crossing)
                if self._rim != 1:
                    scores = _plus(scores, each * (self._rim - 1), spread.rim_crossing)
        return scores


def _plus(scores: list[float], factor: float, total: int) -> list[float]:
    return [score + factor * count for score, count in zip(scores, counts(total), strict=True)]


def _cheapest_lattice(length: int, spread: Spread) -> tuple[int, ...]:
    """Of the diagonal lattices that every ship of this length crosses, the one with least left to shoot."""
    crossing = spread.crossing
    # This folds each square's count, which is under 32, into its lowest bit.
    possible = crossing | crossing >> 1 | crossing >> 2 | crossing >> 3 | crossing >> 4
    return min(_lattices(length), key=lambda lattice: (lattice[0] & possible).bit_count())[1]


@cache
def _lattices(length: int) -> list[tuple[int, tuple[int, ...]]]:
    lattices = dict.fromkeys(
        tuple(square for square in SQUARES if (square.row + slope * square.column) % length == offset)
        for slope in (1, -1)
        for offset in range(length)
    )
    return [(board(squares), tuple(square.number for square in squares)) for squares in lattices]
