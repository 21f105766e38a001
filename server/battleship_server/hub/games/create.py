"""A stored game's life: its creation, the lists that name it, and how long it is kept."""

import asyncio
import contextlib
from collections.abc import Coroutine
from random import Random
from typing import Any

from msgspec.structs import replace

from battleship_server.hub.services import Services
from battleship_server.store.logs import Tail
from battleship_server.store.redis.router import Unavailable
from battleship_shared import ErrorCode, Player, Refusal
from battleship_shared.protocol.game_code import new_game_code
from battleship_shared.record.entries import GameOpened, Side, Terms, decode_entry, encode_entry
from battleship_shared.record.state import GameState


class GameCreator:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._logs = services.store.logs
        self._indexes = services.store.indexes
        self._retention = services.settings.retention

    async def check_game_limit(self, player: Player) -> None:
        """Refuse one more game to a player who has the most allowed."""
        most = self._services.settings.limits.max_games_per_player
        if await self._indexes.count_open(player.id) >= most:
            raise Refusal(
                ErrorCode.LIMIT_REACHED,
                f"You have {most} unfinished games and invites, the most allowed. Finish or resign one.",
            )

    async def create(self, opening: GameOpened) -> str:
        """Store a game and return its code. Several nodes that do so with one opening get one game."""
        life = self._retention.unfinished
        first_visit = opening.at + min(self._retention.idle, self._retention.unattended)
        while True:
            game = opening.game
            await _together(
                self._indexes.schedule_visit(game, first_visit),
                self.list_game(game, opening.terms, opening.sides),
            )
            if await self._logs.append(game, Tail(), encode_entry(opening), life):
                return game
            stored = await self._logs.read(game)
            if stored and decode_entry(stored[0]).id == opening.id:
                return game
            # An older game has the code. Seeded like this, every node picks the same one next.
            opening = replace(opening, game=new_game_code(Random(opening.id + game)))

    async def list_game(self, game: str, terms: Terms, sides: tuple[Side, ...]) -> None:
        """Put an unfinished game on every list that should name it, and renew those lists' lives."""
        players = [side.player.id for side in sides if side.level is None]
        await self.enlist(game, players, terms.listed and len(sides) == 2)

    async def enlist(self, game: str, players: list[str], listed: bool) -> None:
        life = self._retention.unfinished
        writes = [self._indexes.add_for_player(player, game, life) for player in players]
        await _together(*writes, *([self._indexes.add_live(game, life)] if listed else []))

    def file_away_soon(self, state: GameState) -> None:
        self._services.background.spawn(self._try_to_file_away(state))

    async def file_away(self, state: GameState) -> None:
        """Start a finished game's time in storage, and take it off the lists of unfinished ones."""
        keep = self._retention.games
        if state.game is None or all(side.player.bot for side in state.sides):
            keep = self._retention.bot_games
        unlist = self._indexes.forget_for_player if state.game is None else self._indexes.close_for_player
        await _together(
            self._logs.expire(state.id, state.active_at + keep),
            *(unlist(side.player.id, state.id) for side in state.sides),
        )
        # Last, because this list is how the sweep finds a game whose filing was cut short.
        await self._indexes.remove(state.id)

    async def _try_to_file_away(self, state: GameState) -> None:
        with contextlib.suppress(Unavailable):
            await self.file_away(state)


async def _together(*writes: Coroutine[Any, Any, None]) -> None:
    """Side by side, so that they share one round trip and one fsync."""
    await asyncio.gather(*writes)
