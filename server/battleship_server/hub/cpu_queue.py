"""Work that takes milliseconds: a computer's move, a step of a review, folding a log for a list."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class CpuQueue:
    """Lets one long piece of work run in each turn of the event loop, however many are waiting."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._lock:
            await asyncio.sleep(0)
            yield
