"""Watching: one game, its rematches, and then another."""

import asyncio
import contextlib
from collections import deque

from battleship_client import Client, ConnectionFailed, Invited, Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.errors import Problem
from battleship_client.cli.flows import live_games
from battleship_client.cli.text import sentences
from battleship_client.cli.tui import labels
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.pages.game import Watching
from battleship_client.cli.tui.pages.page import Choice
from battleship_client.cli.tui.pages.waiting import Message
from battleship_client.sdk.errors import GAME_GONE

LINGER_SECONDS = 6
"""How long an ending stays on the screen before the next game replaces it."""
_POLL_SECONDS = 1


class Tour:
    """`leave` labels the way out. With no game named, it goes from one live game to the next by itself."""

    def __init__(self, app: BattleshipApp, client: Client, leave: str, code: str | None) -> None:
        self._app = app
        self._client = client
        self._leave = leave
        self._code = code
        self._roaming = code is None
        self._seen: deque[str] = deque(maxlen=100)

    async def run(self) -> None:
        while code := self._code or await self._find():
            self._code = None
            try:
                if not await self._watch(code):
                    return
            except Refusal as refusal:
                if refusal.code not in GAME_GONE or not self._roaming:
                    raise
            finally:
                self._seen.append(code)
                self._app.run_worker(self._unwatch(code))

    async def _watch(self, code: str) -> bool:
        """Whether to go on to another game."""
        game = await self._client.watch(code)
        if isinstance(game, Invited):
            title = f"{sentences.label(game.host)} is waiting for an opponent"
            page = await self._wait(title, labels.about_terms(game.rules, game.turn_seconds))
            started = await first(self._client.wait_for_start(game), page.choice())
            if not isinstance(started, Picture):
                return False
            game = started
        live = game.outcome is None
        watching = await self._app.show(Watching(self._client, game, self._leave))
        choice = await first(watching.choice(), self._move_on(game, live))
        self._code = self._code or game.next_game
        self._roaming |= self._code is None
        return choice is Choice.GO_ON

    async def _move_on(self, game: Picture, live: bool) -> Choice:
        client = self._client
        if self._roaming:
            self._code = await first(until_over(client, game), live_games.livelier_game(client, game))
            await asyncio.sleep(LINGER_SECONDS if self._code is None else 0)
        else:
            # Someone who opens a finished game has come to look at that one.
            await until_over(client, game)
            await client.wait_until(lambda: live and game.next_game)
        return Choice.GO_ON

    async def _find(self) -> str | None:
        async def poll() -> str:
            while not (code := await self._look()):  # noqa: ASYNC110 (the list has no events to wait for)
                await asyncio.sleep(_POLL_SECONDS)
            return code

        if code := await self._look():
            return code
        page = await self._wait("No game is being played just now", "The next one will be shown here.")
        found = await first(poll(), page.choice())
        return found if isinstance(found, str) else None

    async def _look(self) -> str | None:
        """A game not seen yet, or else one that was passed over and is still going. Never one's own."""
        own = [code for code, game in self._client.games.items() if game.seat is not None]
        found = await live_games.look(self._client, [*own, *self._seen]) or await live_games.look(
            self._client, own
        )
        return found.game if found else None

    async def _wait(self, title: str, text: str) -> Message:
        return await self._app.show(Message(title, text, back=(self._leave, Choice.BACK)))

    async def _unwatch(self, code: str) -> None:
        game = self._client.games.get(code)
        if code in self._client.invites or (game is not None and game.seat is None):
            with contextlib.suppress(Refusal, ConnectionFailed):
                await self._client.unwatch(code)


async def until_over(client: Client, game: Picture) -> None:
    await client.wait_until(lambda: game.outcome or game.game not in client.games)
    if game.outcome is None:
        raise Problem(f"The server no longer has game {game.game}.")
