"""The process in which the arena runs a Python bot. Questions and answers are lines of JSON."""

import os
import random
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct

from battleship_client.bots.bot import Bot, BotError
from battleship_client.bots.loading import PythonFile, start
from battleship_client.bots.source import OwnFiles
from battleship_shared import Chart, Fleet, Rules, Shot, Square

PROBLEM = "{problem}"
"""A placeholder in `running_at`, which the arena replaces with its reason for stopping the bot."""


class Setup(Struct):
    """The first line. `bot` is a built-in bot's name, or else a file."""

    bot: str
    is_file: bool
    folder: str | None
    report_seconds: float


class Question(Struct, array_like=True):
    """`rules` begin a game. With no shots `due`, it asks for a fleet."""

    seed: int | None
    rules: Rules | None
    news: list[Shot]
    due: int


class Answer(Struct, omit_defaults=True):
    """`fault` and `running_at` are a message and a place. With the second, the bot is still thinking."""

    places_fleet: bool = False
    fleet: Fleet = ()
    squares: tuple[Square, ...] = ()
    fault: tuple[str, str] | None = None
    running_at: tuple[str, str] | None = None


def encode_path(text: str) -> str:
    """A file's name may hold undecodable bytes, which JSON cannot carry."""
    return os.fsencode(text).decode("latin-1")


def decode_path(text: str) -> str:
    return os.fsdecode(text.encode("latin-1"))


class _Worker:
    def __init__(self) -> None:
        # The bot gets an empty input, and its output goes with its errors, so it cannot disturb these two.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._writing = threading.Lock()
        self._working_since: float | None = None

    def run(self) -> None:
        setup = msgspec.json.decode(self._input.readline(), type=Setup)
        found: str | PythonFile = setup.bot
        if setup.is_file:
            found = PythonFile(
                Path(decode_path(setup.bot)), Path(decode_path(setup.folder)) if setup.folder else None
            )
            sys.argv = [str(found.path)]
            watch = (OwnFiles(found.path), setup.report_seconds)
            threading.Thread(target=self._report_where, args=watch, daemon=True).start()
        random.seed(0)
        self._working_since = time.monotonic()
        try:
            bot = start(found)
        except BotError as fault:
            self._send(Answer(fault=_words(fault)))
            return
        self._send(Answer(places_fleet=bot.places_fleet))
        self._serve(bot)

    def _serve(self, bot: Bot) -> None:
        decode: Callable[[bytes], Question] = msgspec.json.Decoder(Question).decode
        for question in map(decode, self._input):
            self._working_since = time.monotonic()
            if question.seed is not None:
                bot.seed(question.seed)
            if question.rules is not None:
                aim, chart = bot.new_game(), Chart(question.rules)
            for shot in question.news:
                chart.mark(shot)
            try:
                if question.due:
                    self._send(Answer(squares=tuple(aim(chart, question.due))))
                else:
                    self._send(Answer(fleet=bot.fleet(chart.rules)))
            except BotError as fault:
                self._send(Answer(fault=_words(fault)))

    def _report_where(self, files: OwnFiles, seconds: float) -> None:
        while True:
            time.sleep(seconds)
            since = self._working_since
            if since is not None and time.monotonic() - since > seconds:
                self._send(Answer(running_at=_words(files.blame_thread(threading.main_thread(), PROBLEM))))

    def _send(self, answer: Answer) -> None:
        with self._writing:
            if answer.running_at is None:
                self._working_since = None
            elif self._working_since is None:
                return
            self._output.write(msgspec.json.encode(answer) + b"\n")
            self._output.flush()


def _words(fault: BotError) -> tuple[str, str]:
    return str(fault).encode(errors="replace").decode(), fault.place.encode(errors="replace").decode()


if __name__ == "__main__":
    _Worker().run()
    os._exit(0)
