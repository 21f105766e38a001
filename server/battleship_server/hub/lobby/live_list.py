"""The list of games in progress. Every open home page asks for it, so its pages are cached."""

import asyncio
import time
from typing import NamedTuple

from battleship_server.hub.lobby.listings import PAGE_SIZE, Listings, position_of
from battleship_server.hub.services import Services
from battleship_server.hub.token_bucket import TokenBucket
from battleship_server.store.indexes import RANK_STEP, Page, Rank
from battleship_shared.protocol.codec import encode
from battleship_shared.protocol.listings import LiveGames

_CACHE_SECONDS = 1
_PAGES_CACHED = 64
_EARLY_REBUILDS = 3
"""While few ask, each gets a fresh page: this many in a row, and then one a second."""


class _Cached(NamedTuple):
    body: asyncio.Task[bytes]
    expires: float


class LiveList:
    def __init__(self, services: Services, listings: Listings) -> None:
        self._indexes = services.store.indexes
        self._listings = listings
        self._cache: dict[int | None, _Cached] = {}
        self._early_rebuilds = TokenBucket(1, _EARLY_REBUILDS)

    async def page(self, cursor: str | None) -> bytes:
        """As JSON. Those who ask while it is being built share that work."""
        position, now = position_of(cursor), time.monotonic()
        cached = self._cache.get(position)
        if cached is None or (cached.body.done() and (self._early_rebuilds.take() or now > cached.expires)):
            self._cache.pop(position, None)
            if len(self._cache) >= _PAGES_CACHED:
                del self._cache[next(iter(self._cache))]
            building = asyncio.create_task(self._build(position))
            cached = self._cache[position] = _Cached(building, now + _CACHE_SECONDS)
        return await asyncio.shield(cached.body)

    async def _build(self, position: int | None) -> bytes:
        page = await self._indexes.live(position, PAGE_SIZE)
        while await self._demote_deserted(page):
            page = await self._indexes.live(position, PAGE_SIZE)
        games = await self._listings.summaries(page, lambda state: state.terms.listed and not state.over)
        return encode(LiveGames(games, page.next))

    async def _demote_deserted(self, page: Page) -> bool:
        """A node ranks the games that it has sockets on, so nobody ranks one that all have left."""

        async def demote(game: str) -> bool:
            holders = await self._listings.holders(game)
            if all(any(holder.online[seat] for holder in holders) for seat in (0, 1)):
                return False
            await self._indexes.rank_live(game, Rank.UNATTENDED)
            return True

        ranked = [game for game, score in page.games.items() if score >= RANK_STEP]
        return any(await asyncio.gather(*map(demote, ranked)))
