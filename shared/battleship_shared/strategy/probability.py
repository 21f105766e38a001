"""The estimated chance that a shot at each square would hit."""

from battleship_shared.game.chart import Chart
from battleship_shared.game.square import SQUARES, Square
from battleship_shared.strategy.bitboard import counts
from battleship_shared.strategy.covers import covers, lone_berths
from battleship_shared.strategy.survey import Spread, Survey


def hit_probabilities(chart: Chart) -> dict[Square, float]:
    """For each unshot square, an estimate from 0 to 1 that takes every legal fleet as equally likely."""
    survey = Survey(chart)
    spreads = {length: Spread(length, survey.open_sea) for length in survey.afloat}
    found = covers(survey, {n: spread.ways for n, spread in spreads.items()}) or lone_berths(survey)
    total = sum(cover.weight for cover in found)
    chances = [0.0] * len(SQUARES)
    unhit: dict[int, float] = dict(survey.afloat)
    for weight, berths, _ in found:
        for berth in berths:
            unhit[berth.length] -= weight / total
            for number in berth.numbers:
                chances[number] += weight / total
    for length, spread in spreads.items():
        for number, count in enumerate(counts(spread.crossing)):
            chances[number] += count and max(unhit[length], 0) * count / spread.ways
    return {square: min(chances[square.number], 1.0) for square in chart.unshot}
