"""Keeping Python's garbage collector out of the latency.

A full collection visits every object, which with thousands of sockets stops the node for a good part of a
second. The server frees sockets, requests and games by reference counting alone, so the small collections
find nothing, and the full ones are seldom needed.
"""

import asyncio
import gc
import sys
import time

_CHECK_SECONDS = 5
_FULL_COLLECTION_SECONDS = 6 * 3600
_GROWTH = 2
"""A cycle that somebody finds a way to make can multiply the heap by this much, and no more."""


async def collect_seldom() -> None:
    gc.freeze()
    gc.disable()
    while True:
        due, most_blocks = time.monotonic() + _FULL_COLLECTION_SECONDS, _GROWTH * sys.getallocatedblocks()
        while time.monotonic() < due and sys.getallocatedblocks() <= most_blocks:  # noqa: ASYNC110
            await asyncio.sleep(_CHECK_SECONDS)
        # For the few cycles that errors and libraries leave behind.
        gc.collect()
