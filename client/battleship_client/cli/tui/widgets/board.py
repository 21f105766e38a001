"""A field on the screen, and the squares that the keys and the mouse point at."""

from rich.text import Text
from textual import events, on
from textual.containers import Vertical
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from battleship_client.cli.tui.scene import CELL, MARGIN, Scene, draw
from battleship_client.cli.tui.widgets.controls import Row
from battleship_shared import Square


class Board(Widget):
    ALLOW_SELECT = False

    class Pointed(Message):
        """The mouse did something on a square, or with None beside the grid."""

        def __init__(self, square: Square | None, mouse: events.MouseEvent) -> None:
            super().__init__()
            self.square, self.mouse = square, mouse

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._lines = draw(Scene())

    def show(self, scene: Scene) -> None:
        if (lines := draw(scene)) != self._lines:
            self._lines = lines
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return Strip(self._lines[y] if y < len(self._lines) else []).simplify()

    @on(events.MouseDown)
    @on(events.MouseMove)
    @on(events.MouseUp)
    @on(events.Click)
    def _point(self, event: events.MouseEvent) -> None:
        if self.can_focus:
            self.post_message(self.Pointed(Square.at(event.y - 1, (event.x - MARGIN) // CELL), event))


class BoardPanel(Vertical):
    """A board, with a row above it and one below."""

    def __init__(self, id: str, title: str = "") -> None:
        self.title, self.board, self.caption = Row(Text(title, "bold")), Board(id), Row()
        super().__init__(self.title, self.board, self.caption, classes="waters")
