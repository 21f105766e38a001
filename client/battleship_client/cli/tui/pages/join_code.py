"""Asking for the word that a server wants of new guests."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from battleship_client import Address
from battleship_client.cli.tui.pages.page import Choice, Page
from battleship_client.cli.tui.widgets.controls import Action, Bar, Line
from battleship_shared.protocol.commands import MAX_LABEL_LENGTH


class JoinCode(Page):
    """`reason` is the server's: that it needs a code, or that the last one was wrong."""

    AUTO_FOCUS: ClassVar[str | None] = "Input"
    hint = "Type the join code and press Enter. It is kept for next time."

    def __init__(self, server: Address, reason: str) -> None:
        super().__init__()
        self._server, self._reason = server, reason
        self._field = Input(max_length=MAX_LABEL_LENGTH, compact=True)

    @property
    def word(self) -> str:
        return self._field.value.strip()

    def body(self) -> ComposeResult:
        yield Line(f"Join code for {self._server}", classes="title")
        yield Line(self._reason, classes="spaced")
        yield Horizontal(Line("Code"), self._field, classes="field spaced")
        yield Bar(Action("join", "Go in", self.on_input_submitted), Action("quit", "Quit", self.action_back))

    def on_input_submitted(self) -> None:
        if self.word:
            self.ask_for(Choice.GO_ON)
