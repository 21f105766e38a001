"""What one client is told while Redis is away. tests/faults has the same faults under load."""

import pytest

from tests.support.wire import eventually, invite, metric


@pytest.fixture
async def setting(guest, start_redis, start_server):
    redis = start_redis()
    server = start_server(redis_url=redis.url)
    return redis, server, await invite(await guest(server), await guest(server))


@pytest.mark.parametrize(("fault", "cure"), [("kill", "start"), ("freeze", "thaw")])
async def test_commands_are_unavailable_nothing_piles_up_and_a_snapshot_follows(
    setting, open_wire, fault, cure
):
    redis, server, table = setting
    getattr(redis, fault)()
    assert await table.second.refused("history") == "unavailable"
    assert (server.get("/healthz")[0], server.get("/readyz")[0], server.get("/api/games")[0]) == (
        200,
        503,
        503,
    )
    newcomer = await open_wire(server)
    assert await newcomer.refused("hello", version=1) == "unavailable"
    tasks = metric(server, "battleship_tasks")
    for _ in range(50):
        assert await table.first.refused("fire", game=table.game, squares=["A1"]) == "unavailable"
        assert await table.second.refused("seek") == "unavailable"
    assert metric(server, "battleship_tasks") < tasks + 10

    getattr(redis, cure)()
    await table.first.expect("snapshot", seq=0)
    assert server.get("/readyz")[0] == 200
    assert await newcomer.hello()
    assert (await table.fire(table.first, "B1"))["seq"] == 1


async def test_a_full_redis_takes_no_move_but_games_can_still_be_resumed_and_watched(setting, guest):
    redis, server, table = setting
    redis.call("CONFIG", "SET", "maxmemory", 1)
    assert await table.first.refused("fire", game=table.game, squares=["A1"]) == "unavailable"
    await table.first.expect("snapshot", seq=0)
    await (await guest(server, token=table.second.token)).expect("snapshot", seq=0)
    assert "maxmemory" in server.output
    redis.call("CONFIG", "SET", "maxmemory", 0)
    assert (await table.fire(table.first, "A1"))["seq"] == 1


async def test_flushed_scripts_are_not_noticed(setting):
    redis, _, table = setting
    for shooter in table.everyone:
        redis.call("SCRIPT", "FLUSH")
        await table.fire(shooter, "A1")
    assert (await table.resign(table.first))["seq"] == 3


async def test_lists_that_a_crash_left_wrong_are_mended(setting, guest):
    redis, server, table = setting
    await table.resign(table.first)
    open_games = f"battleship:guest:{{{table.first.welcome['player']['id']}}}:open"
    await eventually(lambda: not redis.call("EXISTS", "battleship:{index}:unfinished"))
    for key in (open_games, "battleship:{index}:live"):
        redis.call("ZADD", key, 1, table.game, 2, "NEVERMDE")

    assert server.get("/api/games")[1]["games"] == []
    assert (await guest(server, token=table.first.token)).welcome["games"] == []
    await eventually(lambda: not redis.call("EXISTS", open_games))
