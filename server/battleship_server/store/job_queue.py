"""Background work that any node may do. A job comes up again until a node has finished it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from battleship_server.store.clock import Clock
from battleship_server.store.redis.router import Router
from battleship_server.store.redis.script import Script

_ADD = Script("queue_add")
_CLAIM = Script("index_claim")
_DONE = Script("queue_done")


class JobQueue:
    def __init__(self, router: Router, clock: Clock, key: str, life: int, most: int = 0) -> None:
        """With `most`, the oldest jobs beyond that many are dropped."""
        self._router = router
        self._clock = clock
        self._key = key
        self._life = life
        self._most = most

    async def add(self, *jobs: str, after: int = 0) -> None:
        await self._router.run(_ADD, [self._key], self._clock.now() + after, self._life, self._most, *jobs)

    @asynccontextmanager
    async def claim(self, count: int, retry_after: int) -> AsyncIterator[dict[str, int]]:
        """The jobs that are due. Each is finished, unless the block raises or gives it a next time."""
        now = self._clock.now()
        claimed = await self._router.run(_CLAIM, [self._key], now, now + retry_after, count)
        jobs = {job.decode(): 0 for job in claimed}
        yield jobs
        if jobs:
            outcomes = (each for job, again_at in jobs.items() for each in (job, str(again_at)))
            await self._router.run(_DONE, [self._key], now + retry_after, self._life, *outcomes)
