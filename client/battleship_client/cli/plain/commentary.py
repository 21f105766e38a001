"""What playing and watching have in common: a client, a console, and the commentary between them."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import typer

from battleship_client import Address, Client, ConnectionFailed, ErrorCode, Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.errors import Problem, ServerForgot
from battleship_client.cli.flows.narrator import SETTLING_SECONDS, Narrator
from battleship_client.cli.plain.boards import boards
from battleship_client.cli.plain.console import Console
from battleship_client.cli.text import fairness, hints, sentences
from battleship_client.sdk.transport import NOTHING_LISTENING

# Nobody may be there to press Ctrl-C in a script, so it does not reconnect for ever.
SCRIPT_RECONNECT_SECONDS = 120
ABSENCE_SECONDS = 3
PACE_SECONDS = 0.6


class Commentary:
    def __init__(self, client: Client, console: Console) -> None:
        self.client = client
        self.console = console
        self.narrator = Narrator()
        self._seen_live = False

    async def narrate(self, action: Awaitable[None]) -> None:
        """Tell all that happens for as long as the action runs."""
        try:
            await first(action, self._tell_events())
        except Refusal as refusal:
            if refusal.code != ErrorCode.BAD_TOKEN:
                raise
            raise ServerForgot from None

    def begin(self, game: Picture) -> None:
        self.console.say("", *self.narrator.begin(game))
        self.narrator.paced = self.console.interactive and sentences.against_computer(game)
        self._seen_live = game.outcome is None
        self.say_later(SETTLING_SECONDS, self.narrator.settle)

    def say_later(self, seconds: float, lines: Callable[[], list[str]]) -> asyncio.TimerHandle:
        def say() -> None:
            # A closed pipe is left for the next line to find: from a timer, it could not end the command.
            with contextlib.suppress(OSError):
                self.console.say(*lines())

        return asyncio.get_running_loop().call_later(seconds, say)

    def tell_news(self) -> None:
        self.console.say(*self.narrator.news())

    def show_boards(self, game: Picture) -> None:
        self.console.say(*self.narrator.news(), boards(game))

    def show_ending(self, game: Picture) -> None:
        if game.outcome is not None:
            self.show_boards(game)
            self.console.say(
                sentences.ending(game, game.outcome), fairness.verdict(game, seen_live=self._seen_live)
            )

    async def await_computer(self, game: Picture) -> None:
        """It answers at once, so on a terminal its moves are told at a pace that a person can follow."""
        while game.outcome is None and not game.my_turn:
            await self.next_move(game, game.seq)
        self.tell_news()
        while self.narrator.holding:
            await asyncio.sleep(PACE_SECONDS)
            self.console.say(*self.narrator.release())

    async def next_move(self, game: Picture, seq: int) -> None:
        """Wait until the game has moved on from `seq`."""
        await self.client.wait_until(lambda: game.seq != seq or game.game not in self.client.games)
        if game.seq == seq:
            raise Problem(f"The server no longer has game {game.game}.")

    async def _tell_events(self) -> None:
        async for event in self.client.events():
            self.console.say(*self.narrator.hear(event))


def run_command(command: Coroutine[Any, Any, None], server: Address, *instead: str) -> None:
    """`instead` is what else to suggest if no server is running on this computer."""
    try:
        asyncio.run(command)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    except ConnectionFailed as fault:
        if not (server.is_local and NOTHING_LISTENING in str(fault)):
            raise
        raise Problem("\n".join([str(fault), hints.START_A_SERVER, *instead])) from None
