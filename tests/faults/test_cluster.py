"""Three shards, each with a replica."""

import asyncio

import pytest
from redis.crc import key_slot

from tests.faults.load import GAMES, rounds
from tests.support.cluster import Cluster
from tests.support.wire import eventually


@pytest.fixture
def cluster(start):
    return Cluster(start, replicas=True)


async def test_slots_move_during_play(cluster, start_node, start_load, judge, dice):
    load = start_load([await start_node(redis_url=node.url) for node in cluster.primaries[:2]])
    await load.in_full_swing()
    times = rounds(60, 600)
    for time in times:
        # Every key that all games depend on is moved again and again, between the games' own.
        busy = [key for node in cluster.primaries for key in node.call("KEYS", "*:holders")]
        shared = [b"{match}", b"{index}", b"battleship:nodes"]
        slot = key_slot(dice.choice(sorted(busy)) if time % 4 else shared[time // 4 % 3])
        await asyncio.to_thread(cluster.move, slot, dice)
    await judge(load, "A slot moved on a cluster", times)


@pytest.mark.parametrize("replica", ["up to date", "behind"])
async def test_a_primary_is_killed(cluster, start_node, start_load, judge, replica):
    load = start_load([await start_node(redis_url=node.url) for node in cluster.primaries[:2]])
    times = rounds(1, 3)
    for shard in times:
        await load.in_full_swing()
        primary, heir = cluster.primaries[shard], cluster.replicas[shard]
        if replica == "behind":
            primary.call("ACL", "SETUSER", "default", "-psync", "-sync")
            primary.call("CLIENT", "KILL", "TYPE", "replica")
            shots = load.progress()["shots"]
            await eventually(lambda shots=shots: load.progress()["shots"] > shots + 2 * GAMES)
        primary.kill()
        await eventually(lambda heir=heir: heir.call("INFO")["role"] == "master")
        await asyncio.to_thread(primary.start)
        await eventually(lambda node=primary: node.call("INFO").get("master_link_status") == "up")

    fault = f"A primary killed, its replica {replica}"
    report = await judge(load, fault, times, forgiven=["lost_shots", "vanished_games"])
    assert report["clients_checked"] >= 2 * GAMES
    if replica == "behind":
        assert report["rewinds"] > 0
        assert report["faults"]["lost_shots"] > 0
