"""A single Redis fails in every way. The sleeps here are the faults' lengths, not waits for a result."""

import asyncio
import time

import psutil
import pytest

from tests.faults.load import OUTAGE_SECONDS, rounds
from tests.support.proxy import Proxy
from tests.support.wire import Wire, eventually

FAULTS = {
    "Redis killed": (lambda redis: redis.kill(), lambda redis: redis.start()),
    "Redis frozen": (lambda redis: redis.freeze(), lambda redis: redis.thaw()),
    "Redis out of memory": (
        lambda redis: redis.call("CONFIG", "SET", "maxmemory", 1),
        lambda redis: redis.call("CONFIG", "SET", "maxmemory", 0),
    ),
}


async def seconds_until_unavailable(wire):
    started = time.monotonic()
    assert await wire.refused("invite") == "unavailable"
    return time.monotonic() - started


@pytest.mark.parametrize("fault", FAULTS)
async def test_redis_is_away_for_longer_than_a_turn(start_redis, start_node, start_load, judge, fault):
    redis = start_redis()
    nodes = [await start_node(redis_url=redis.url) for _ in range(2)]
    load, times, (begin, end), waits = start_load(nodes), rounds(1, 5), FAULTS[fault], []
    for _ in times:
        await load.in_full_swing()
        probe = await (await Wire.open(nodes[0])).hello()
        begin(redis)
        outage = asyncio.create_task(asyncio.sleep(OUTAGE_SECONDS))
        waits += [await seconds_until_unavailable(probe) for _ in range(2)]
        # A full Redis still answers, and its games can still be watched.
        assert nodes[0].get("/readyz")[0] == (200 if "memory" in fault else 503)
        await outage
        await probe.close()
        end(redis)

    report = await judge(load, fault, times, f"`unavailable` within {max(waits):.2f} s")
    assert report["errors"]["unavailable"]
    # The protocol's promise, which a timer keeps, and not a measure of speed.
    assert max(waits) <= 3


async def test_the_embedded_redis_is_killed_under_two_workers(start_node, start_load, judge, dice):
    node = await start_node("--workers", 2)

    def embedded():
        children = psutil.Process(node.process.pid).children()
        return next((child for child in children if child.name() in ("redis-server", "valkey-server")), None)

    load, times = start_load([node]), rounds(1, 3)
    for _ in times:
        await load.in_full_swing()
        await asyncio.sleep(dice.random() / 2)
        victim = embedded()
        victim.kill()
        await eventually(lambda victim=victim: embedded() not in (None, victim))
    assert (await judge(load, "The embedded Redis killed", times))["errors"]["unavailable"]


async def test_the_scripts_are_flushed(start_redis, start_node, start_load, judge, dice):
    redis = start_redis()
    load, times = start_load([await start_node(redis_url=redis.url) for _ in range(2)]), rounds(20, 200)
    await load.in_full_swing()
    for _ in times:
        redis.call("SCRIPT", "FLUSH")
        await asyncio.sleep(dice.random() / 10)
    assert "unavailable" not in (await judge(load, "Scripts flushed", times))["errors"]


@pytest.mark.parametrize("fault", ["One node's link to Redis cut", "Replies lost after the write"])
async def test_one_nodes_link_to_redis_fails(start_redis, start_node, start_load, judge, fault):
    redis = start_redis()
    async with Proxy(redis.port) as link:
        nodes = [await start_node(redis_url=url) for url in (redis.url, f"redis://127.0.0.1:{link.port}")]
        load, times = start_load(nodes, "--rules", "streak"), rounds(1, 5)
        for _ in times:
            await load.in_full_swing()
            if "cut" in fault:
                link.cut()
                await asyncio.sleep(OUTAGE_SECONDS)
                link.restore()
            else:
                recoveries = nodes[1].output.count("is back")
                link.lose_replies()
                await eventually(lambda seen=recoveries: nodes[1].output.count("is back") > seen)
        assert (await judge(load, fault, times))["errors"]["unavailable"]
