"""The move list: every shot and all else that was said or happened, newest last."""

from rich.text import Text
from textual.events import Resize
from textual.widgets import RichLog

from battleship_client.cli.tui.labels import told


class Moves(RichLog, can_focus=False):
    def __init__(self) -> None:
        super().__init__(wrap=True, min_width=1, auto_scroll=False)
        self._told: list[Text] = []
        self._columns = 0

    def tell(self, *sentences: str, style: str = "") -> None:
        following = self.is_vertical_scroll_end
        for sentence in sentences:
            line = told(sentence, style)
            self._told.append(line)
            if self._columns:
                self.write(line, width=self._columns)
        if following and sentences:
            self.show_latest()

    def show_latest(self) -> None:
        self.scroll_to(y=self.max_scroll_y, animate=False, immediate=True, force=True)

    def on_resize(self, event: Resize) -> None:
        self.call_later(self._wrap_again)

    def _wrap_again(self) -> None:
        # The scrollbar takes a column, even while it is hidden.
        if (columns := self.scrollable_content_region.width) != self._columns:
            self._columns = columns
            self.clear()
            for line in self._told:
                self.write(line, width=self._columns)
        self.show_latest()
