"""This process among its peers: the clock that they share, and which of them are alive."""

import asyncio
import contextlib
import time

from battleship_server.settings import MAX_TURN_SECONDS, SECOND
from battleship_server.store.leases import Lease
from battleship_server.store.redis.router import Unavailable
from battleship_server.store.store import Store

BEAT_SECONDS = 1
LONGEST_GAP = 2 * SECOND
"""A longer silence between two beats counts as an outage."""
LEASE = 5 * SECOND
"""A node that has been silent for this long counts as dead."""
MEMORY = 2 * MAX_TURN_SECONDS * SECOND


class Node:
    def __init__(self, store: Store) -> None:
        self.id = store.node
        self.stopping = False
        self.alive: set[str] = set()
        self._store = store
        self._leases: dict[str, Lease] = {}
        self._offset = 0.0
        self._beating = asyncio.Lock()

    def now(self) -> int:
        """Redis's time, so that every node reads a deadline alike whatever its own clock says."""
        return int(time.monotonic() * 1000 + self._offset)

    @property
    def steady_since(self) -> int:
        return self.lease(self.id).steady_since

    def lease(self, node: str) -> Lease:
        """A node that is forgotten by now died at some time before the memory of leases begins."""
        return self._leases.get(node) or Lease(self.now() - MEMORY, 0)

    async def beat(self, *, unless_since: int | None = None) -> None:
        """Renew this node's lease and read the others'."""
        async with self._beating:
            if unless_since is not None and self.lease(self.id).beat >= unless_since:
                return
            sent = time.monotonic() * 1000
            self._leases = await self._store.leases.beat(LONGEST_GAP, MEMORY)
            now = self._leases[self.id].beat
            # Redis read its clock at some moment of the round trip. Move no further than that demands.
            self._offset = min(max(self._offset, now - time.monotonic() * 1000), now + 1 - sent)
            self.alive = {node for node, lease in self._leases.items() if now - lease.beat < LEASE}

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            with contextlib.suppress(Unavailable):
                await self.beat()
