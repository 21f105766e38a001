"""A game's moves along one row, to click on or drag along."""

from collections.abc import Callable, Collection

from rich.text import Text
from textual import events, on
from textual.widget import Widget

from battleship_client.cli.tui.palette import FIRE, GOLD, MUTED

HERE, FLAGGED = "◆", "!"


class Timeline(Widget):
    ALLOW_SELECT = False

    def __init__(self, go_to: Callable[[int], None]) -> None:
        super().__init__()
        self._go_to = go_to
        self._moves = 0
        self._at: int | None = None
        self._flagged: Collection[int] = ()

    def show(self, moves: int, at: int | None, flagged: Collection[int]) -> None:
        self._moves, self._at, self._flagged = moves, at, flagged
        self.refresh()

    def render(self) -> Text:
        marks = {self._column(move): (FLAGGED, f"bold {FIRE}") for move in self._flagged}
        if self._at is not None:
            marks[self._column(self._at)] = (HERE, GOLD)
        return Text.assemble(*(marks.get(column, ("─", MUTED)) for column in range(self.size.width)))

    @on(events.MouseDown)
    @on(events.MouseMove)
    def _point(self, event: events.MouseEvent) -> None:
        def nearness(move: int) -> tuple[int, bool]:
            """In a long game several moves share a column, and a flag there is what was aimed at."""
            return abs(self._column(move) - event.x), move not in self._flagged

        if event.button == 1 and self._moves:
            self._go_to(min(range(self._moves), key=nearness))

    def _column(self, move: int) -> int:
        return round(move * (self.size.width - 1) / max(self._moves - 1, 1))
