"""Waiting for several things at once."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

from battleship_client import Client

_T = TypeVar("_T")


async def first(*awaitables: Awaitable[_T]) -> _T:
    """The result of whichever finishes first, the earlier argument on a tie. The others are cancelled."""
    tasks = [asyncio.ensure_future(each) for each in awaitables]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def forever() -> NoReturn:
    """For a side of a race that can only lose."""
    while True:
        await asyncio.Event().wait()


async def holds_for(seconds: float, client: Client, condition: Callable[[], bool]) -> None:
    """Return once the condition has held that long without a break: an absence, say, and not a reconnect."""
    while True:
        await client.wait_until(condition)
        try:
            async with asyncio.timeout(seconds):
                await client.wait_until(lambda: not condition())
        except TimeoutError:
            return
