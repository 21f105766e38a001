"""A bot that is another program."""

import contextlib
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from battleship_client.bots.bot import Aimer, Bot, BotError
from battleship_client.bots.programs import protocol
from battleship_client.bots.programs.conversation import Conversation
from battleship_client.bots.programs.program import Program
from battleship_shared import Chart, Fleet, Rules, Shot, Square, parse_square
from battleship_shared.errors import quoted
from battleship_shared.game.game import check_aim

MAX_PROCESSES = 32
MOVE_SECONDS = 60
"""On a server, where the game's clock is the real limit, and an invite may have none."""


class _Game:
    """Its process is free for another game as soon as nothing refers to this."""

    def __init__(self, seed: int) -> None:
        self.seed = seed


@dataclass(eq=False)
class _Copy:
    """A running copy of the program, with the game that it is in and the shots that it has been told of."""

    conversation: Conversation
    game: Callable[[], _Game | None] = lambda: None
    told: list[Shot] | None = None
    busy_for: threading.Thread | None = None


class ProgramBot(Bot):
    """Any number of threads may ask it at once. Each game in play has a process, up to `max_processes`.

    Beyond that, games take turns: a process that changes games is told the whole of the new one.
    """

    is_program = True

    def __init__(self, program: Program, max_processes: int = MAX_PROCESSES) -> None:
        super().__init__(program.name)
        self.move_seconds: float = MOVE_SECONDS
        self.on_print: Callable[[str], None] = lambda line: sys.stderr.writelines(
            [f"[{program.name}] {line}\n"]
        )
        self.on_send: Callable[[str], None] | None = None
        self._program = program
        self._max_processes = max_processes
        self._copies: list[_Copy] = []
        """The one that was used longest ago is first."""
        self._changed = threading.Condition()
        self._started = self._closed = False
        weakref.finalize(self, _close, self._copies)

    @property
    def running(self) -> bool:
        return bool(self._copies)

    def start(self) -> None:
        with self._copy_for(_Game(0)) as copy:
            self.places_fleet = protocol.FLEET in copy.conversation.wait_until_ready()
        self._started = True

    def close(self) -> None:
        with self._changed:
            self._closed = True
            _close(self._copies)

    def fleet(self, rules: Rules) -> Fleet:
        if not self._started:
            self.start()
        if not self.places_fleet:
            return super().fleet(rules)
        game = self._draw_game()
        with self._copy_for(game) as copy:
            answer = self._ask(copy, [*protocol.game_lines(rules, game.seed), protocol.FLEET], protocol.PLACE)
        try:
            return protocol.read_fleet(answer, rules) or super().fleet(rules)
        except ValueError as fault:
            raise self._illegal(protocol.PLACE, answer, fault) from None

    def new_game(self) -> Aimer:
        game = self._draw_game()

        def aim(chart: Chart, count: int) -> list[Square]:
            chosen: list[Square] = []
            with self._copy_for(game) as copy:
                news = _news(copy, game, chart)
                while len(chosen) < count:
                    answer = self._ask(copy, [*news, protocol.aim_line(chart, chosen, count)], protocol.FIRE)
                    news = []
                    try:
                        chosen.append(parse_square(answer))
                        check_aim(chosen, len(chosen), chart.shots)
                    except ValueError as fault:
                        raise self._illegal(protocol.FIRE, answer, fault) from None
            return chosen

        return aim

    def stuck(self, thread: threading.Thread, problem: str) -> BotError:
        with self._changed:
            copy = next((copy for copy in self._copies if copy.busy_for is thread), None)
        if copy is not None:
            copy.conversation.child.close()
        return self._program.fault("hang", f"It hung, or forgot to flush its answer. {problem}")

    def _draw_game(self) -> _Game:
        # Small enough for Java's `int`.
        return _Game(self._rng.getrandbits(31))

    def _ask(self, copy: _Copy, lines: list[str], keyword: str) -> str:
        if self.on_send:
            self.on_send("\n".join(lines))
        return copy.conversation.ask(lines, keyword, self.move_seconds)

    def _illegal(self, keyword: str, answer: str, fault: ValueError) -> BotError:
        said = quoted(f"{keyword} {answer}".strip(), 200)
        return self._program.fault(keyword, f"It answered {said}. {fault}")

    @contextlib.contextmanager
    def _copy_for(self, game: _Game) -> Iterator[_Copy]:
        with self._changed:
            while (copy := self._choose(game)) is None:
                self._changed.wait()
            copy.busy_for = threading.current_thread()
            if copy.game() is not game:
                copy.game, copy.told = weakref.ref(game), None
        try:
            yield copy
        finally:
            with self._changed:
                copy.busy_for = None
                self._copies.remove(copy)
                if not copy.conversation.child.closed:
                    self._copies.append(copy)
                self._changed.notify()

    def _choose(self, game: _Game) -> _Copy | None:
        if self._closed:
            self._changed.notify()
            raise self._program.fault("closed", "It has been closed.")
        idle = [copy for copy in self._copies if copy.busy_for is None]
        for wanted in (game, None):
            if found := next((copy for copy in idle if copy.game() is wanted), None):
                return found
        if len(self._copies) < self._max_processes:
            self._copies.append(_Copy(Conversation(self._program, self.on_print)))
            return self._copies[-1]
        return idle[0] if idle else None


def _news(copy: _Copy, game: _Game, chart: Chart) -> list[str]:
    """The game is told afresh to a process that is new to it, or if a failover has taken shots back."""
    told, shots = copy.told, list(chart.shots.values())
    copy.told = shots
    if told is None or shots[: len(told)] != told:
        return [*protocol.game_lines(chart.rules, game.seed), *map(protocol.result_line, shots)]
    return [protocol.result_line(shot) for shot in islice(shots, len(told), None)]


def _close(copies: list[_Copy]) -> None:
    for copy in list(copies):
        copy.conversation.child.close()
