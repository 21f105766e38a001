"""Work that takes milliseconds: a computer's move, a step of a review, folding a log for a list."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from battleship_server.hub.work_budget import WorkBudget


class CpuQueue:
    """Lets one long piece of work run in each turn of the event loop. Addresses take turns."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._common = WorkBudget()

    @asynccontextmanager
    async def turn(self, budget: WorkBudget | None = None) -> AsyncIterator[None]:
        """The budget is charged with the time that the work takes."""
        budget = budget or self._common
        async with budget.long_work:
            await budget.turn()
            async with self._lock:
                await asyncio.sleep(0)
                started = time.thread_time()
                try:
                    yield
                finally:
                    budget.charge(time.thread_time() - started)
