"""What a client reports to its caller, and the queue in which it waits to be read."""

import asyncio
from collections import deque

from msgspec import Struct

from battleship_client.sdk.address import Address
from battleship_shared.protocol.messages import (
    Error,
    GameEvent,
    Invited,
    Renamed,
    Seeking,
    Snapshot,
    Tournament,
)


class Disconnected(Struct, frozen=True):
    """The link is lost, and the client is reconnecting. Calls wait meanwhile."""

    reason: str


class Reconnected(Struct, frozen=True):
    """The link is back. The snapshots that brought the pictures up to date came just before."""

    server: Address


class Missed(Struct, frozen=True):
    """The caller fell behind, and this many events were dropped. The pictures missed none of them."""

    count: int


Event = (
    Seeking
    | Invited
    | Snapshot
    | GameEvent
    | Tournament
    | Renamed
    | Error
    | Disconnected
    | Reconnected
    | Missed
)


class EventQueue:
    """Keeps the newest events only, so that a caller need never read it."""

    def __init__(self, size: int) -> None:
        self._events: deque[Event] = deque(maxlen=size)
        self._missed = 0
        self._closed = False
        self._changed = asyncio.Event()

    def put(self, event: Event) -> None:
        if isinstance(event, Tournament):
            self._drop_earlier(event)
        self._missed += len(self._events) == self._events.maxlen
        self._events.append(event)
        self._changed.set()

    def close(self) -> None:
        self._closed = True
        self._changed.set()

    async def get(self) -> Event | None:
        """The oldest event, or None once the queue is closed and empty."""
        while not (self._events or self._missed or self._closed):
            self._changed.clear()
            await self._changed.wait()
        if self._missed:
            missed, self._missed = self._missed, 0
            return Missed(missed)
        return self._events.popleft() if self._events else None

    def _drop_earlier(self, news: Tournament) -> None:
        """Each has the whole standings, so a backlog of them would hold megabytes that are out of date."""
        for back, event in enumerate(reversed(self._events), 1):
            if isinstance(event, Tournament) and event.tournament == news.tournament:
                del self._events[-back]
                return
