"""Blocking calls, made without stopping the event loop.

Each gets a daemon thread. With `asyncio.to_thread`, a call that hung would hold up Ctrl-C and the exit.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")


async def run_in_thread(work: Callable[[], _T]) -> _T:
    _, future = start_thread(work)
    if isinstance(result := await future, BaseException):
        raise result
    return result


def start_thread(work: Callable[[], _T]) -> "tuple[threading.Thread, asyncio.Future[_T | BaseException]]":
    """The future gets the result, or else the exception as a value, so that it is safe to abandon."""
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
