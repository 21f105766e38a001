"""A timeout that does not hold a stall of this process against Redis."""

import asyncio
from types import TracebackType

_SLICES = 10


class RunningTimeout:
    """Like `asyncio.timeout`, but counted in slices. However late one ends, it counts as one."""

    def __init__(self, seconds: float) -> None:
        self._slice = seconds / _SLICES
        self._timeout = asyncio.timeout(None)

    async def __aenter__(self) -> None:
        await self._timeout.__aenter__()
        self._count_down(_SLICES)

    async def __aexit__(
        self, kind: type[BaseException] | None, fault: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._timer.cancel()
        await self._timeout.__aexit__(kind, fault, traceback)

    def _count_down(self, slices: int) -> None:
        if slices:
            self._timer = asyncio.get_running_loop().call_later(self._slice, self._count_down, slices - 1)
        else:
            self._timeout.reschedule(0)
