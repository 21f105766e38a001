"""The tester's bots leave nothing on ladders, and nothing in Redis after a day."""

import signal
import sys

import pytest

from battleship_client import Client
from tests.loadtest.command import progress_until, result, started
from tests.support.wire import eventually

DAY = 86_400_000
SERVERS_OWN = {b"battleship:format", b"battleship:nodes", b"battleship:{index}:searched"}
PACKING_QUEUE = b"battleship:{index}:pack"


def lasting_keys(redis):
    with redis.client() as client:
        # The queue goes with its last job, a minute after the last game.
        assert not client.zcount(PACKING_QUEUE, client.time()[0] * 1000 + 62_000, "+inf")
        lives = {key: client.pttl(key) for key in set(client.keys()) - SERVERS_OWN - {PACKING_QUEUE}}
    return {key: life for key, life in lives.items() if life == -1 or life > DAY}


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
async def test_every_key_goes_within_a_day_after_ctrl_c_and_after_a_kill(start_redis, start_server):
    redis = start_redis()
    node = start_server("--turn-seconds", 1, "--abandon-unattended-minutes", 0.01, redis_url=redis.url)
    load = (
        "--server",
        node.url,
        "--games",
        2,
        "--spectators",
        1,
        "--rules",
        "salvo",
        "--duration",
        60,
        "--json",
    )
    async with started(*load, "--listed", "--drop-rate", 0.02) as ended, started(*load) as killed:
        for run, how in (ended, signal.SIGINT), (killed, signal.SIGKILL):
            await progress_until(run, lambda line: line["refereed"] > 2)
            run.send_signal(how)
            await result(run)

    # The server ends the games that the killed tester left.
    await eventually(lambda: not lasting_keys(redis))
    keys = redis.call("KEYS", "*")
    assert len([key for key in keys if key.endswith(b"}:games")]) == 8
    assert not [key for key in keys if b"{ratings}" in key]


async def test_a_temporary_guest_who_registers_is_kept(server, redis):
    async with Client(server.url, temporary=True) as client:
        key = f"battleship:guest:{{{client.player.id}}}"
        assert 0 < redis.call("PTTL", key) <= DAY
        await client.register("Here to stay")
        assert redis.call("PTTL", key) > 365 * DAY
