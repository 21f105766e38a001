"""A game from a player's seat: aiming, firing, phrases, resigning, and the offer of a rematch."""

import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events

from battleship_client import Client, ConnectionFailed, Phrase, Picture, Refusal
from battleship_client.cli.flows.game import perform
from battleship_client.cli.text import sentences
from battleship_client.cli.text.layout import count
from battleship_client.cli.text.typed_input import Keyword, TypedInput, parse_input
from battleship_client.cli.tui.aim import Aim
from battleship_client.cli.tui.pages.game import GamePage
from battleship_client.cli.tui.pages.page import Choice, TypingPage
from battleship_client.cli.tui.palette import MUTED
from battleship_client.cli.tui.scene import Scene
from battleship_client.cli.tui.widgets.board import Board
from battleship_client.cli.tui.widgets.controls import Action
from battleship_shared import Square, parse_squares

# The key that fired the last shot may still be coming down, and must not ask for a rematch.
_REMATCH_FOCUS_SECONDS = 1
_PHRASES = [phrase.name.lower() for phrase in Phrase]
_HELP = (
    "Fire by typing a square and Enter, by arrows and Enter, or by a click.",
    "Tab reaches the buttons. You can also type resign, gg, hello or quit.",
    "PgUp and PgDn go through the moves. Esc or Ctrl-C leaves the game open.",
)


class Battle(GamePage, TypingPage):
    AUTO_FOCUS: ClassVar[str | None] = "#right"

    def __init__(self, client: Client, game: Picture, *, seen_live: bool) -> None:
        super().__init__(
            client,
            game,
            Action("fire", "Fire the salvo", lambda: self._try(self._fire_salvo)),
            Action("rematch", "Rematch", self.asking(Choice.REMATCH)),
            Action("arrange", "Place ships, then rematch", self.asking(Choice.ARRANGE)),
            Action("say", "Say...", partial(self._ask, "What do you say?", *_PHRASES, "cancel")),
            Action("resign", "Resign", self._ask_to_resign),
            Action("help", "Help", self._help),
            Action("back", "Menu", self.action_back),
            *(Action(each.name.lower(), each, partial(self._perform, each)) for each in Phrase),
            Action("cancel", "Cancel", self._ask),
            Action("give-up", "Yes, resign", partial(self._perform, Keyword.RESIGN)),
            Action("leave", "Yes, leave", self.asking(Choice.BACK)),
            seen_live=seen_live,
        )
        self._enemy = 1 - (game.seat or 0)
        self._board = self.panels[self._enemy].board
        self._board.can_focus = True
        self._aim = Aim()
        self._firing = False
        self._question = ""
        self._answers: tuple[str, ...] = ()

    def scene(self, seat: int) -> Scene:
        scene = super().scene(seat)
        if seat != self._enemy or self.shown.outcome is not None:
            return scene
        return replace(scene, cursor=self._aim.cursor, picked=self._aim.picked)

    def redraw(self) -> None:
        self.hint = self._question or self._advice()
        super().redraw()
        if self.is_current:
            self.app.title = "Your turn - Battleship" if self.shown.my_turn else "Battleship"
        offered = self.game.rematch_asked[self._enemy] and not sentences.against_computer(self.game)
        self.bar.actions["rematch"].relabel("Accept the rematch" if offered else "Rematch")
        self.bar.offer(*(self._answers or self._buttons()))
        if self.focused is None or not self.focused.display:
            self.set_focus(self._board)

    def moved(self) -> None:
        self._aim.picked.clear()
        self.say("")

    def ended(self) -> None:
        def offer() -> None:
            if self.focused is self._board and not self.typed and self.bar.actions["rematch"].display:
                self.set_focus(self.bar.actions["rematch"])

        self.say("")
        self._ask()
        self.set_timer(_REMATCH_FOCUS_SECONDS, offer)

    def action_back(self) -> None:
        if self._question or self._aim.picked:
            self._aim.picked.clear()
            self._ask()
        elif self.game.outcome is None and self.game.turn_seconds is not None:
            self._ask("Leave for the menu? The clock keeps running.", "cancel", "leave")
        else:
            super().action_back()

    def retype(self, typed: str) -> None:
        super().retype(typed)
        with contextlib.suppress(Refusal):
            self._aim.cursor = parse_squares(self.typed)[-1]
        self._ask()

    def shortcut(self, key: str) -> bool:
        if key == "question_mark":
            self._help()
        elif key in ("enter", "space") and self.focused is self._board:
            if key == "enter" and self._salvo_is_ready:
                self._try(self._fire_salvo)
            elif self.shown.outcome is None:
                self._try(lambda: self._choose([self._aim.cursor]))
        else:
            return False
        return True

    def submit(self, line: str) -> None:
        self._try(lambda: self._handle_input(line))

    def step(self, down: int, right: int) -> None:
        if self.shown.outcome is not None:
            self.focus_next()
        else:
            self._aim.step(down, right)
            self.redraw()

    def on_board_pointed(self, pointed: Board.Pointed) -> None:
        square = pointed.square
        if square is None or self.shown.outcome is not None:
            return
        if isinstance(pointed.mouse, events.Click) and pointed.mouse.button <= 1 and pointed.mouse.chain == 1:
            self._aim.cursor = square
            self.retype("")
            self._try(lambda: self._choose([square]))
        elif square != self._aim.cursor and not self.typed:
            self._aim.cursor = square
            self._board.show(self.scene(self._enemy))

    @property
    def _salvo_is_ready(self) -> bool:
        return self.shown.my_turn and len(self._aim.picked) == self.shown.shots_due

    def _buttons(self) -> list[str]:
        if self.shown.outcome is None:
            return [*(["fire"] if self._salvo_is_ready else []), "say", "resign", "help", "back"]
        settled = self.game.rematch_asked[1 - self._enemy] or self.game.next_game is not None
        return [*([] if settled else ["rematch", "arrange"]), "say", "back"]

    def _advice(self) -> str:
        game = self.shown
        if game.outcome is not None:
            if game.next_game is not None:
                return f"The rematch is game {game.next_game}."
            if not game.online[self._enemy]:
                return f"{sentences.presence(game, self._enemy, online=False)} Esc goes to the menu."
            if game.rematch_asked[1 - self._enemy]:
                return sentences.REMATCH_OFFERED
            if game.rematch_asked[self._enemy]:
                return sentences.rematch(game, self._enemy)
            return "Both fleets are shown, so a rematch starts with a new one."
        if not game.my_turn:
            return "You can aim while you wait. Tab reaches the buttons."
        if self._salvo_is_ready:
            return "Enter fires the salvo. Space or a click takes a square back."
        if game.shots_due > 1:
            left = count(game.shots_due - len(self._aim.picked), "more square")
            return f"Pick {left}: type A1 B2, use arrows and Enter, or click."
        return "Fire: type a square such as F7, use arrows and Enter, or click."

    def _handle_input(self, line: str) -> None:
        # A square typed a moment too early stays, so that Enter alone fires it.
        early = self.shown.turn == self._enemy
        self.typed = ""
        match action := parse_input(line):
            case list():
                self.typed = line if early else ""
                self._choose(action)
            case Keyword.RESIGN if self.shown.outcome is None:
                self._ask_to_resign()
            case Keyword.REMATCH if self.shown.outcome is not None:
                self.ask_for(Choice.REMATCH)
            case Keyword.QUIT:
                self.ask_for(Choice.QUIT)
            case Keyword.HELP | Keyword.BOARD:
                self._help()
            case Keyword.RESIGN:
                self.say("This game is over.")
            case _:
                self._perform(action)

    def _choose(self, squares: list[Square]) -> None:
        if not self._firing and (move := self._aim.choose(self.shown, squares)):
            self._fire(move)

    def _fire_salvo(self) -> None:
        if not self._firing:
            self._fire(list(self._aim.picked))

    def _fire(self, squares: list[Square]) -> None:
        async def fire() -> None:
            try:
                await perform(self.client, self.game, squares)
            finally:
                self._firing = False

        self._firing = True
        self.moves.show_latest()
        self._send(fire)

    def _perform(self, action: TypedInput) -> None:
        self._ask()
        self._send(lambda: perform(self.client, self.game, action))

    def _ask_to_resign(self) -> None:
        self._ask("Resign this game?", "cancel", "give-up")

    def _help(self) -> None:
        self.moves.tell(*_HELP, style=MUTED)
        self.moves.show_latest()
        self._ask()

    def _ask(self, question: str = "", *answers: str) -> None:
        """Put a question in place of the usual buttons, or with none put those back."""
        self._question, self._answers = question, answers
        if question:
            self.say(question)
        elif self.focused is not self._board:
            self.say("")
        self.redraw()
        self.set_focus(self.bar.actions[answers[0]] if answers else self._board)

    def _try(self, act: Callable[[], None]) -> None:
        self.say("")
        try:
            act()
        except Refusal as refusal:
            self.say(str(refusal), fault=True)
        self.redraw()

    def _send(self, call: Callable[[], Awaitable[object]]) -> None:
        """A call may wait out a reconnect, and the keys must work meanwhile."""

        async def send() -> None:
            try:
                await call()
            except (Refusal, ConnectionFailed) as fault:
                self.say(str(fault), fault=True)

        self.start(send)
