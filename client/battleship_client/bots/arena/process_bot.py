"""A bot's file, run in a process of its own: no enemy fleet is in its memory, and it can be stopped."""

import contextlib
import os
import random
import sys
import threading
from itertools import islice
from pathlib import Path
from typing import Any

from battleship_client.bots.arena.children import Child, Line, hold_on, leave
from battleship_client.bots.bot import Aimer, Bot, BotError
from battleship_client.bots.file_bot import FileBot
from battleship_client.bots.source import blame, line_running
from battleship_shared import Chart, Fleet, Rules, Square

LOAD_SECONDS = 60
_REPORT_SECONDS = 1


class ProcessBot(Bot):
    """It plays one game at a time. After a hang or a crash, the next game gets a new process."""

    def __init__(self, path: Path, move_seconds: float) -> None:
        super().__init__(path.stem)
        self._path = path
        self._move_seconds = move_seconds
        self._child: Child | None = None
        self._seed: int | None = None

    def load(self) -> None:
        if self._child is None:
            self._child = Child(_serve, self._path)
            try:
                self.places_fleet = self._hear(self._child, LOAD_SECONDS)
            except BotError:
                self.close()
                raise

    def close(self) -> None:
        if self._child is not None:
            self._child.stop(patience=0)
            self._child = None

    def seed(self, seed: int) -> None:
        self._seed = seed

    def fleet(self, rules: Rules) -> Fleet:
        return tuple(self._ask("fleet", rules))

    def new_game(self) -> Aimer:
        told: int | None = None

        def aim(chart: Chart, count: int) -> list[Square]:
            nonlocal told
            rules = chart.rules if told is None else None
            news, told = list(islice(chart.shots.values(), told, None)), len(chart.shots)
            return list(self._ask("aim", rules, news, count))

        return aim

    def _ask(self, *question: object) -> Any:
        self.load()
        assert self._child is not None
        # A process that has died is found out by its silence.
        with contextlib.suppress(OSError):
            self._child.line.send((self._seed, *question))
        self._seed = None
        return self._hear(self._child, self._move_seconds)

    def _hear(self, child: Child, seconds: float) -> Any:
        try:
            if not child.line.poll(seconds):
                child.lifeline.send("where")
                line = child.lifeline.recv() if child.lifeline.poll(_REPORT_SECONDS) else None
                self.close()
                raise blame(self._path, line, f"Still running after {seconds:g} s, so it was stopped.")
            answer = child.line.recv()
        except (EOFError, OSError):
            child.process.join(_REPORT_SECONDS)
            self.close()
            raise blame(
                self._path, None, f"Its process ended, with status {child.process.exitcode}."
            ) from None
        if isinstance(answer, BotError):
            raise answer
        return answer


def _serve(line: Line, lifeline: Line, path: Path) -> None:
    filename = str(path.resolve())
    hold_on(lifeline, lambda: line_running(filename, threading.main_thread()))
    # What a bot prints must not end up in the report, and the arena's options may hold the fleets' seed.
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, [str(path)]
    random.seed(0)
    with contextlib.suppress(EOFError, OSError):
        try:
            bot = FileBot(path)
        except BotError as fault:
            line.send(fault)
        else:
            line.send(bot.places_fleet)
            _answer(line, bot)
    leave()


def _answer(line: Line, bot: FileBot) -> None:
    while True:
        seed, question, rules, *details = line.recv()
        if seed is not None:
            bot.seed(seed)
        try:
            if question == "fleet":
                line.send(bot.fleet(rules))
                continue
            if rules is not None:
                aim, chart = bot.new_game(), Chart(rules)
            news, count = details
            for shot in news:
                chart.mark(shot)
            line.send(aim(chart, count))
        except BotError as fault:
            line.send(fault)
