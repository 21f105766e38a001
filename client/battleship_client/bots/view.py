"""What a bot's function is shown."""

from collections.abc import Sequence
from typing import Any

from battleship_shared import Chart, Square


class View(Chart):
    """The enemy's waters. Each call gets a copy of its own, so a bot may change it freely."""

    def __init__(
        self, chart: Chart, chosen: Sequence[Square], shots_due: int, memory: dict[Any, Any]
    ) -> None:
        self.rules = chart.rules
        self.shots = dict(chart.shots)
        self.hits = list(chart.hits)
        self.sinkings = list(chart.sinkings)
        self.afloat = list(chart.afloat)
        self.chosen = list(chosen)
        """The squares already in this salvo, whose results are not known yet."""
        self.shots_due = shots_due
        self.memory = memory
        """The bot's own notes: empty when a game starts, and kept until it ends."""

    @property
    def unshot(self) -> list[Square]:
        """Every legal answer, so not the squares already in this salvo."""
        return [square for square in super().unshot if square not in self.chosen]
