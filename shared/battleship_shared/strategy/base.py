"""What every computer player can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random

from battleship_shared.game.chart import Chart
from battleship_shared.game.fleet import Fleet, random_fleet
from battleship_shared.game.rules import Rules
from battleship_shared.game.square import SQUARES, Square

Shortlist = Callable[[Sequence[Square]], Sequence[Square]]
"""From the squares already chosen for this salvo to the equally good ones for its next shot."""


class Strategy(ABC):
    """A way to play. It is shown only a chart, so it cannot see a hidden ship, and it remembers nothing."""

    def aim(self, chart: Chart, count: int, rng: Random) -> list[Square]:
        """A whole turn: `count` different unshot squares."""
        _check_room(chart, count)
        shortlist = self.study(chart)
        chosen: list[Square] = []
        for _ in range(count):
            chosen.append(rng.choice(shortlist(chosen) or _unchosen(chart, chosen)))
        return chosen

    def next_square(self, chart: Chart, chosen: Sequence[Square], rng: Random) -> Square:
        """One shot, given the squares already chosen for this salvo, whose results are not known yet."""
        _check_room(chart, len(chosen) + 1)
        return rng.choice(self.study(chart)(chosen) or _unchosen(chart, chosen))

    def fleet(self, rules: Rules, rng: Random) -> Fleet:
        return random_fleet(rules, rng)

    @abstractmethod
    def study(self, chart: Chart) -> Shortlist:
        """Do the work that all shots of a turn share. An empty shortlist means that no square can hit."""


def _unchosen(chart: Chart, chosen: Sequence[Square]) -> list[Square]:
    return [square for square in chart.unshot if square not in chosen]


def _check_room(chart: Chart, count: int) -> None:
    left = len(SQUARES) - len(chart.shots)
    if count > left:
        raise ValueError(f"Cannot aim at {count} squares: the chart has {left} unshot.")
