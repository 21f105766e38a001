"""One game from a player's seat, and the moments after it."""

import contextlib
import math

from battleship_client import ErrorCode, Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.flows.game import next_move, perform
from battleship_client.cli.flows.ui import Quit
from battleship_client.cli.plain.boards import LEGEND, targets
from battleship_client.cli.plain.commentary import Commentary
from battleship_client.cli.plain.console import InputEnded
from battleship_client.cli.text import hints, sentences
from battleship_client.cli.text.typed_input import PHRASES, Keyword, TypedInput, normalise, parse_input

_HELP = f"""\
F7       fire at row F, column 7 (the column labelled 0 is 10)
A1 B2    fire a salvo, under salvo rules
board    show the boards again
resign   give up the game
quit     leave for now; `battleship play` resumes the game
Say something by typing it: {PHRASES}
{LEGEND}"""


class Battle:
    def __init__(self, commentary: Commentary, game: Picture) -> None:
        self._commentary = commentary
        self._client = commentary.client
        self._console = commentary.console
        self._game = game
        self._enemy = 1 - (game.seat or 0)

    async def play(self) -> None:
        game, commentary = self._game, self._commentary
        commentary.begin(game)
        if game.outcome is None:
            self._console.say("Fire by typing a square, such as F7. Type help for more.")
            if not (game.my_turn or sentences.against_computer(game)):
                commentary.show_boards(game)
        while True:
            if sentences.against_computer(game):
                await commentary.await_computer(game)
            if game.outcome is not None:
                break
            await self._take_turn()
        commentary.show_ending(game)
        self._console.say(
            f"To review it:\n  {hints.command('replay', game.game, server=self._client.server)}"
        )

    async def wants_rematch(self) -> bool:
        if not (self._console.interactive and self._game.online[self._enemy]):
            return False
        with contextlib.suppress(InputEnded):
            return await self._ask_for_rematch()
        return False

    async def _take_turn(self) -> None:
        """Act on what is typed until the game moves on."""
        game, seq = self._game, self._game.seq
        self._commentary.tell_news()
        if game.my_turn:
            self._commentary.show_boards(game)
            self._console.say(targets(game))
        elif game.turn is not None and not (game.turns and game.turns[-1].by == game.turn):
            self._console.say(f"Waiting for {sentences.name(game, game.turn)} to fire.")
        while game.seq == seq:
            moved = next_move(self._client, game, seq)
            if not (game.my_turn or (self._console.interactive and game.turn is not None)):
                await moved
                return
            line = await first(self._console.ask(self._prompt()), moved)
            try:
                if line:
                    await self._handle_input(parse_input(line))
            except Refusal as refusal:
                if refusal.code == ErrorCode.BAD_TOKEN:
                    raise
                self._commentary.tell_news()
                self._console.say(str(refusal))

    def _prompt(self) -> str:
        game = self._game
        if not game.my_turn:
            return ""
        shots = "Your shot" if game.shots_due == 1 else f"Your {game.shots_due} shots, on one line"
        left = self._client.seconds_left(game)
        return f"{shots}:" if left is None else f"{shots} ({math.ceil(left)} s left):"

    async def _handle_input(self, typed: TypedInput) -> None:
        match typed:
            case Keyword.BOARD:
                self._commentary.show_boards(self._game)
            case Keyword.HELP:
                self._console.say(_HELP)
            case Keyword.QUIT:
                raise Quit
            case _:
                await perform(self._client, self._game, typed)

    async def _ask_for_rematch(self) -> bool:
        while True:
            line = await self._console.ask("Rematch? Type yes or no, or gg to say good game:")
            if normalise(line) in ("y", "yes", Keyword.REMATCH):
                return True
            if normalise(line) in ("", "n", "no"):
                return False
            try:
                await self._handle_input(parse_input(line))
            except Refusal as refusal:
                self._console.say(str(refusal))
