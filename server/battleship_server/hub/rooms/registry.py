"""The rooms that are open on this node. One stays open while anybody follows it or works on it."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator

from battleship_server import metrics
from battleship_server.hub.games.create import GameCreator
from battleship_server.hub.rooms.room import Room
from battleship_server.hub.scheduler.auto_moves import AutoMoves
from battleship_server.hub.services import Services
from battleship_server.settings import SECOND
from battleship_server.store.redis.router import Unavailable
from battleship_shared.protocol.game_code import check_game_code

_TICK_SECONDS = 0.1
_ROOMS_PER_TICK = 100
_TICKS_PER_ROUND = 10
"""A busier node takes more rooms in a tick, so that each still has its turn once a second."""
_CHECK_AFTER = 5 * SECOND
"""A lost last message leaves no gap to notice, so a room that is quiet for this long asks Redis."""
_CHECK_AT_REST_AFTER = 30 * SECOND
_TICKS_TO_CHECK_ALL = 40
"""Spreads the checks out, for the sake of rooms that all fell quiet together."""


class RoomRegistry:
    def __init__(self, services: Services, games: GameCreator, auto_moves: AutoMoves) -> None:
        self._games = games
        self._services = services
        self._auto_moves = auto_moves
        self._rooms: dict[str, Room] = {}

    def __len__(self) -> int:
        return len(self._rooms)

    @contextlib.asynccontextmanager
    async def visit(self, code: str) -> AsyncIterator[Room]:
        """A game's room, up to date as of now."""
        game = check_game_code(code)
        room = self._rooms.get(game)
        if room is None:
            room = self._rooms[game] = Room(self._services, self._games, game, self._auto_moves.consider)
        room.users += 1
        try:
            await (room.log.refresh() if room.log.loaded else room.load())
            yield room
        finally:
            room.users -= 1
            self.close_if_empty(room)

    def close_if_empty(self, room: Room) -> None:
        if not room.users and not room.audience and self._rooms.get(room.game) is room:
            del self._rooms[room.game]
            room.close()
            self._services.background.spawn(self._remove_holder(room.game, insist=room.log.loaded))

    async def keep_ticking(self) -> None:
        """One timer serves every room: clocks, presence and the periodic check."""
        while True:
            rooms = list(self._rooms.values())
            share = max(_ROOMS_PER_TICK, math.ceil(len(rooms) / _TICKS_PER_ROUND))
            for first in range(0, len(rooms) or 1, share):
                due = time.monotonic() + _TICK_SECONDS
                await asyncio.sleep(_TICK_SECONDS)
                metrics.LOOP_LAG.observe(max(0, time.monotonic() - due))
                self._tick(rooms[first : first + share], self._services.node.now())

    def _tick(self, rooms: list[Room], now: int) -> None:
        checks_left = 10 + len(self._rooms) // _TICKS_TO_CHECK_ALL
        for room in [room for room in rooms if room.audience]:
            state = room.log.state
            if room.presence.dirty:
                room.presence.announce(state, now)
            at_rest = state.over and (state.next_game is not None or not state.rematch_asks)
            timeout = _CHECK_AT_REST_AFTER if at_rest else _CHECK_AFTER
            if checks_left and now - room.log.confirmed_at > timeout:
                checks_left -= 1
                room.check()
                if at_rest and now - state.active_at > _CHECK_AT_REST_AFTER:
                    _drop_stale_followers(room)
            self._auto_moves.consider(room)

    async def _remove_holder(self, game: str, *, insist: bool) -> None:
        """A room that never loaded has named nobody, and in an outage such rooms come and go without end."""
        while not self._services.node.stopping:
            successor = self._rooms.get(game)
            if successor is None:
                with contextlib.suppress(Unavailable):
                    await self._services.store.logs.attend(game, None, 0)
                    return
            if not insist or (successor and successor.log.loaded):
                return
            await asyncio.sleep(1)


def _drop_stale_followers(room: Room) -> None:
    """A finished game is followed for the sake of a rematch, which those in a newer game no longer await."""
    for follower in room.audience.everyone:
        if follower.has_moved_on_from(room.game):
            follower.unfollow(room.game)
