"""Keeping Python's garbage collector out of the latency.

A full collection visits every object, which with thousands of sockets stops the node for a good part of a
second. The server frees sockets and games by reference counting alone, so it has little need of one.
"""

import asyncio
import gc
import sys
import time

_YOUNG_OBJECTS = 2000
_NEVER = 2**31 - 1
_YOUNG_COLLECTION_SECONDS = 0.1
_YOUNG_COLLECTIONS_PER_CHECK = 10
_FULL_COLLECTION_SECONDS = 6 * 3600
_GROWTH = 2
"""A cycle that somebody finds a way to make can multiply the heap by this much, and no more."""


async def keep_collections_short() -> None:
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, _NEVER, _NEVER)
    while True:
        due, most_blocks = time.monotonic() + _FULL_COLLECTION_SECONDS, _GROWTH * sys.getallocatedblocks()
        while time.monotonic() < due and sys.getallocatedblocks() <= most_blocks:
            for _ in range(_YOUNG_COLLECTIONS_PER_CHECK):
                await asyncio.sleep(_YOUNG_COLLECTION_SECONDS)
                # Python's threshold is on objects made less objects freed. Each move replaces a few, so on a
                # steady node the young would grow to a hundred thousand without reaching it.
                gc.collect(0)
        # For the few cycles that errors and libraries leave behind.
        gc.collect()
