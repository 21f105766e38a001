"""Learning, from the game so far, how much an opponent likes to put ships along the rim."""

from functools import cache

from battleship_shared.game.square import SIZE, Square
from battleship_shared.strategy.bitboard import EVERYWHERE
from battleship_shared.strategy.survey import Spread, Survey

_STYLES = {1.0: 0.68, 4.0: 0.24, 16.0: 0.08}
"""How many times as likely a berth along the rim is as another, and how far each is believed at the start."""


def rim_bias(survey: Survey) -> float:
    """How many times to count a berth along the rim for the ships still afloat.

    By Bayes' rule a style gains belief from each sunk ship that lay as it predicts, and loses it as misses
    use up the berths that it favours.
    """
    spreads = {length: Spread(length, survey.room) for length in survey.afloat}
    if not spreads or not all(spread.ways for spread in spreads.values()):
        return 1
    on_rim = inland = 0.0
    for rim, belief in _STYLES.items():
        for shot in survey.chart.sinkings:
            belief *= (rim if along_rim(shot.squares) else 1) / _at_start(len(shot.squares)).weight(rim)
        for length, ships in survey.afloat.items():
            belief *= (spreads[length].weight(rim) / _at_start(length).weight(rim)) ** ships
        # What this style gives to any one inland berth; the shortest ship stands for the rest.
        share = belief / spreads[min(spreads)].weight(rim)
        inland += share
        on_rim += share * rim
    return on_rim / inland


def along_rim(squares: tuple[Square, ...]) -> bool:
    first, last = squares[0], squares[-1]
    return last.row == 0 or last.column == 0 or first.row == SIZE - 1 or first.column == SIZE - 1


@cache
def _at_start(length: int) -> Spread:
    return Spread(length, EVERYWHERE)
