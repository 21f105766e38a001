"""A finished game: a summary of how well and how luckily it was played, and then move by move."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from battleship_client import ConnectionFailed, Picture, Record, Refusal, Review
from battleship_client.cli.flows import records
from battleship_client.cli.text import review as findings
from battleship_client.cli.text import sentences
from battleship_client.cli.text.layout import count
from battleship_client.cli.text.typed_input import normalise
from battleship_client.cli.tui.heatmap import heatmap
from battleship_client.cli.tui.labels import fitted, plain, told
from battleship_client.cli.tui.pages.page import Choice, Page, TypingPage
from battleship_client.cli.tui.palette import GOLD, GREEN, MUTED
from battleship_client.cli.tui.scene import game_scene, roster
from battleship_client.cli.tui.widgets.board import BoardPanel
from battleship_client.cli.tui.widgets.controls import Action, Alert, Line, Row, Stepper
from battleship_client.cli.tui.widgets.timeline import Timeline
from battleship_shared.record.verify import verify
from battleship_shared.strategy.review import review as review_of

_SUMMARY = -1
"""Its place among the moves."""
_STEPS = {"left": -1, "right": 1, "pageup": -10, "pagedown": 10}
_CHART_COLUMNS, _NAME_COLUMNS, _TABLE_NAME_COLUMNS = 25, 16, 26
_SEAT_COLOURS = (GOLD, GREEN)


class ReviewPage(TypingPage):
    """`reader` is the id of the player who is looking. `news` gives what they would see on the page below.

    With `can_open`, it offers the choice to open the game itself, where a rematch can be asked for.
    """

    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(
        self,
        load: Callable[[], Awaitable[Record]],
        *,
        reader: str | None = None,
        news: Callable[[], str] = str,
        leave: str = "Back",
        can_open: bool = False,
    ) -> None:
        super().__init__(
            Action("retry", "Try again", lambda: self.start(self._prepare)),
            Stepper("previous", "◄ Previous", partial(self._step, -1)),
            Stepper("next", "Next ►", partial(self._step, 1)),
            Stepper("worst", "Next worst", self._next_worst),
            Action("summary", "Summary", partial(self._go_to, _SUMMARY)),
            Action("open", "Open the game", self.asking(Choice.OPEN)),
            Action("back", leave, self.action_back),
        )
        self._load, self._reader, self._news, self._can_open = load, reader, news, can_open
        self._record: Record | None = None
        self._review = Review("", (), ())
        self._seat: int | None = None
        self._worst: list[int] = []
        self._at = _SUMMARY
        self._banner, self._below = Row(id="banner"), Alert("below")
        self._timeline = Timeline(self._go_to)
        self._summary = Vertical(id="findings")
        self._chances, self._ships = Line(id="chances"), BoardPanel("ships")
        self._verdict = Line(id="verdict")
        key = Row(plain("[ ] fired at  ( ) likelier  · no ship fits", MUTED))
        title = Row(plain("  Chance of a hit before the move, in %", "bold"))
        fields = Horizontal(Vertical(title, self._chances, key, id="heat"), self._ships, id="fields")
        self._move = Vertical(fields, self._verdict, id="move")
        self._move.display = False

    def body(self) -> ComposeResult:
        yield from (self._banner, self._timeline, self._summary, self._move, self._below)

    def on_mount(self) -> None:
        self.start(self._prepare)

    def heading(self) -> tuple[str, str]:
        if self._record is None:
            return "review", ""
        game = self._picture(0)
        return f"review · {game.rules.name} · {game.game}", ""

    def redraw(self) -> None:
        super().redraw()
        self._below.alert(self._news(), "Esc goes back")

    def status(self, notice: Text) -> Text:
        """Typing is the rare way here, so the prompt waits for it."""
        return super().status(notice) if self.typed else Page.status(self, notice)

    def shortcut(self, key: str) -> bool:
        if key in _STEPS:
            self._step(_STEPS[key])
        elif key in ("up", "down"):
            self._step_by_shooter(1 if key == "down" else -1)
        elif key in ("home", "end"):
            self._go_to(0 if key == "home" else self._moves - 1)
        elif key == "w":
            self._next_worst()
        elif key == "s":
            self._go_to(_SUMMARY)
        elif key == "q":
            self.action_back()
        else:
            return False
        return True

    def submit(self, line: str) -> None:
        self.retype("")
        number = normalise(line)
        if number.isdecimal() and 1 <= int(number) <= self._moves:
            self._go_to(int(number) - 1)
        else:
            self.say(f"Type the number of a move. This game has {count(self._moves, 'move')}.", fault=True)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._step(1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._step(-1)

    @property
    def _moves(self) -> int:
        return len(self._review.turns)

    def _picture(self, move: int) -> Picture:
        assert self._record is not None
        game = records.picture_before(self._record, move)
        game.seat = self._seat
        return game

    async def _prepare(self) -> None:
        self._wait("Working out the review...", "back")
        try:
            record = await self._load()
        except (ConnectionFailed, Refusal) as fault:
            self._wait("The game could not be fetched.", "retry", "back", fault=str(fault))
            return
        if faults := verify(record):
            self._wait("The record of this game is not true.", "back", fault=faults[0])
            return
        # It takes long enough to hold up the keys, and the heartbeat.
        review = await asyncio.to_thread(review_of, record)
        self._record, self._review = record, review
        self._seat = next((seat for seat in (0, 1) if record.players[seat].id == self._reader), None)
        self._worst = findings.worst_moves(review, self._seat)
        self._summary.mount_all(self._findings())
        self._go_to(_SUMMARY)
        self.set_focus(self.bar.actions["next" if self._moves else "back"])

    def _wait(self, headline: str, *buttons: str, fault: str = "") -> None:
        self.hint = "Esc goes back."
        self._banner.show(f" {headline}")
        self.bar.offer(*buttons)
        self.say(fault, fault=True)
        self.set_focus(self.bar.actions[buttons[0]] if fault else None)

    def _step(self, moves: int) -> None:
        self._go_to(self._at + moves)

    def _step_by_shooter(self, direction: int) -> None:
        """The field stays the same. From the summary it is the reader's own moves."""
        turns = self._review.turns
        shooter = self._seat if self._at == _SUMMARY else turns[self._at].by
        later = range(self._at + direction, self._moves if direction > 0 else -1, direction)
        self._go_to(next((move for move in later if shooter in (None, turns[move].by)), self._at))

    def _next_worst(self) -> None:
        worst = self._worst
        if worst:
            self._go_to(worst[(worst.index(self._at) + 1) % len(worst) if self._at in worst else 0])
        elif self._record is not None:
            self.say(findings.NOTHING_BETTER if self._seat is None else "You could not have aimed better.")

    def _go_to(self, move: int) -> None:
        if self._record is None:
            return
        self._at = max(_SUMMARY, min(move, self._moves - 1))
        at_summary = self._at == _SUMMARY
        self._summary.display, self._move.display = at_summary, not at_summary
        self._timeline.show(
            self._moves, None if at_summary else self._at, self._worst[: findings.WORST_SHOWN]
        )
        # The buttons keep their places, so that one can be clicked again and again.
        stepping = ["previous", "next", "worst"] if self._moves else []
        self.bar.offer(*stepping, *(["open"] * self._can_open if at_summary else ["summary"]), "back")
        if at_summary:
            self.hint = "→ replays the game, W goes to the worst move, Esc goes back."
            self._banner.show(f" {sentences.ending(self._picture(0), self._record.outcome)}")
        else:
            self.hint = "← → step, ↑ ↓ same player, W worst, S summary, or type a number."
            self._draw_move(self._record)
        if not self._moves:
            self.hint = "Nobody fired, so there is nothing to replay."
        elif self.focused is not None and self.focused not in self.focus_chain:
            self.set_focus(self.bar.actions["next"])
        # Not under the fields, where a salvo that sinks a ship may take every row.
        is_last = not at_summary and self._at == self._moves - 1
        self.say(sentences.ending(self._picture(0), self._record.outcome) if is_last else "")
        self.redraw()

    def _draw_move(self, record: Record) -> None:
        turn, before, after = (
            self._review.turns[self._at],
            self._picture(self._at),
            self._picture(self._at + 1),
        )
        target = 1 - turn.by
        self._banner.show(
            f" Move {self._at + 1} of {self._moves}: {self._shooter(before, turn.by)}",
            f"so far: {findings.so_far(turn)} ",
        )
        self._chances.show(heatmap(before.charts[target], turn))
        owner = "Your" if target == self._seat else sentences.whose(before, target)
        self._ships.title.show(plain(f"{owner} fleet", "bold"))
        self._ships.board.show(replace(game_scene(after, target), last=[shot.square for shot in turn.shots]))
        self._ships.caption.show(roster(after.charts[target]))
        # The results come last: long names and sinkings can make them outgrow a small terminal.
        lines = [*map(plain, findings.comparison(turn)), told(sentences.turn(before, record.turns[self._at]))]
        self._verdict.show(Text("\n").join(lines))

    def _shooter(self, game: Picture, seat: int) -> str:
        return "you" if seat == self._seat else sentences.name(game, seat)

    def _findings(self) -> ComposeResult:
        game, review = self._picture(0), self._review
        heads, *rows = findings.scores(game, review, name_columns=_TABLE_NAME_COLUMNS).split("\n")
        yield Row(plain(heads, MUTED))
        yield from (Row(plain(row, colour)) for row, colour in zip(rows, _SEAT_COLOURS, strict=True))
        charts = findings.charts(review, _CHART_COLUMNS)
        yield Horizontal(*(Line(_chart(*each), classes="column") for each in charts.items()), id="charts")
        if self._worst:
            whose = "The" if self._seat is None else "Your"
            yield Row(plain(f"{whose} largest chances passed up", "bold"))
        for place, move in enumerate(self._worst[: findings.WORST_SHOWN]):
            turn = review.turns[move]
            by = f", {fitted(sentences.name(game, turn.by), _NAME_COLUMNS)}" if self._seat is None else ""
            label = f"Move {move + 1}{by}. {findings.brief_comparison(turn)}"
            yield Action(f"worst-{place}", label, partial(self._go_to, move))
        yield Line(plain(findings.MEANINGS, MUTED), id="meanings")


def _chart(title: str, plot: str) -> Text:
    """Without the axis of shots, for which there is no room."""
    chart = plain(plot.rpartition("\n")[0])
    for mark, colour in zip(findings.MARKS, _SEAT_COLOURS, strict=True):
        chart.highlight_words([mark], colour)
    return Text("\n", no_wrap=True, overflow="crop").join([plain(title, "bold"), chart])
