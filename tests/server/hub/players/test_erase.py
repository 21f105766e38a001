"""Downloading one's games, and deleting oneself."""

import json

import pytest

from battleship_shared.record.verify import read_record, verify
from tests.support.accounts import begin_rated, new_name, rated_game, register
from tests.support.stored import log_key, pack_now, run_erasures
from tests.support.wire import eventually, invite


async def test_a_player_downloads_the_records_of_their_finished_games_only(ada, bo, server):
    games = []
    for _ in range(11):
        table = await invite(ada, bo)
        await table.resign(ada)
        games.append(table.game)
    await invite(ada, bo)
    first = await ada.ask("export", "exported")
    last = await ada.ask("export", "exported", cursor=first["next"])
    records = first["records"] + last["records"]
    assert ([each["game"] for each in records], last["next"]) == (games[::-1], None)
    assert records[0] == server.get(f"/api/games/{games[-1]}/record")[1]


async def test_a_deleted_players_name_is_on_no_route_and_their_opponents_records_verify(
    guest, open_wire, ada, bo, server, other_server, redis
):
    name = new_name()
    key = await register(ada, name)
    packed = await invite(ada, bo)
    await packed.play_out()
    await pack_now(redis, packed.game)
    joined = await invite(bo, ada)
    await joined.resign(bo)
    running = await invite(ada, bo, listed=True)
    waiting = (await ada.ask("invite", "invited"))["game"]
    await ada.ask("rematch", "rematch_offered", game=joined.game)
    phone = await guest(other_server, recovery_key=key)

    await ada.send("forget_me")
    await ada.until("forgotten")
    await phone.until("forgotten")
    await eventually(lambda: server.get(f"/api/games/{running.game}")[1]["outcome"])
    await eventually(lambda: server.get(f"/api/games/{waiting}")[0] != 200)

    for table in (packed, joined, running):
        record = server.get(f"/api/games/{table.game}/record")[1]
        assert {each["name"] for each in record["players"]} == {"Bo", "Deleted player"}
        assert verify(read_record(json.dumps(record).encode())) == []
        # Bo's node has had these games open all along.
        assert (await (await guest(other_server)).ask("watch", "snapshot", game=table.game))[
            "players"
        ] == record["players"]
    assert record["players"][record["outcome"]["winner"]]["name"] == "Bo"
    await bo.send("history")
    assert name not in json.dumps([await bo.until("past_games"), server.get("/api/games")[1]])
    assert name.encode() not in b"".join(redis.call("LRANGE", log_key(joined.game), 0, -1))

    stranger = await open_wire(server)
    for secret in ({"token": ada.token}, {"recovery_key": key}):
        assert await stranger.refused("hello", version=1, **secret) == "bad_token"
    await register(await stranger.hello(), name)
    await run_erasures(redis, ada.id)
    assert redis.call("KEYS", f"*{ada.id}*") == [f"battleship:guest:{{{ada.id}}}".encode()]


async def test_a_deleted_player_leaves_no_rating_or_statistics_and_their_last_game_is_unrated(
    member, server, redis
):
    ada, bo = await member(server), await member(server)
    for _ in range(5):
        await rated_game(ada, bo)
    ladder, rating = "battleship:{ratings}:people:classic", server.get(f"/api/players/{bo.id}")[1]["ratings"]
    assert redis.call("ZSCORE", ladder, ada.id)
    running = await begin_rated(ada, bo)

    await ada.send("forget_me")
    await bo.until("rated", game=running.game, changes=[])
    assert [server.get(f"/api/players/{ada.id}{rest}")[0] for rest in ("", "/games")] == [404, 404]
    assert [redis.call("ZSCORE", key, ada.id) for key in (ladder, f"{ladder}:played")] == [None, None]
    assert server.get(f"/api/players/{bo.id}")[1]["ratings"] == rating
    games = server.get(f"/api/players/{bo.id}/games")[1]["games"]
    assert [game["players"][0]["name"] for game in games] == ["Deleted player"] * 5
    await run_erasures(redis, ada.id)
    left = [key for key in redis.call("KEYS", f"*{ada.id}*") if b":pair:" not in key]
    assert left == [f"battleship:guest:{{{ada.id}}}".encode()]


@pytest.mark.parametrize("list_is_full", [False, True])
async def test_the_job_finishes_a_deletion_that_a_crash_cut_short(
    guest, start_redis, start_server, list_is_full
):
    redis = start_redis()
    server = start_server(redis_url=redis.url)
    ada = await guest(server, name="Ada")
    table = await invite(ada, await guest(server, name="Bo"))
    await table.resign(ada)
    if list_is_full:
        games = f"battleship:guest:{{{ada.id}}}:games"
        await eventually(lambda: not redis.call("EXISTS", f"battleship:guest:{{{ada.id}}}:open"))
        redis.call("DEL", games)
        redis.call("ZADD", games, *(word for number in range(1000) for word in (number, f"G{number}")))
    redis.call("DEL", f"battleship:guest:{{{ada.id}}}")
    await run_erasures(redis, ada.id)
    players = server.get(f"/api/games/{table.game}")[1]["players"]
    assert [each["name"] for each in players] == ["Deleted player", "Bo"]
