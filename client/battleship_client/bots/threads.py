"""Asking a bot without stopping the event loop, and so the heartbeat."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import TypeVar

from battleship_client.bots.bot import Bot
from battleship_shared import Fleet, Rules

_T = TypeVar("_T")


async def choose_fleet(bot: Bot, rules: Rules) -> Fleet:
    if not bot.places_fleet:
        return bot.fleet(rules)
    return await off_the_loop(lambda: bot.fleet(rules))


async def off_the_loop(work: Callable[[], _T]) -> _T:
    _, future = in_thread(work)
    if isinstance(result := await future, BaseException):
        raise result
    return result


def in_thread(work: Callable[[], _T]) -> "tuple[threading.Thread, asyncio.Future[_T | BaseException]]":
    """A thread of its own, since an executor's thread that hung would hold up the exit."""
    loop = asyncio.get_running_loop()
    future: asyncio.Future[_T | BaseException] = loop.create_future()

    def deliver(result: _T | BaseException) -> None:
        if not future.cancelled():
            future.set_result(result)

    def run() -> None:
        result: _T | BaseException
        try:
            result = work()
        except BaseException as fault:
            result = fault
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(deliver, result)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread, future
