import asyncio
import json
import shutil

import pytest

from battleship_shared.record.verify import read_record, verify
from tests.server.store.test_stored_data import begin_a_game, finish_it
from tests.support.accounts import new_name, rated_game, register
from tests.support.cluster import Cluster
from tests.support.forked import run_forked
from tests.support.processes import clean_environment
from tests.support.tournaments import begin, do, scores
from tests.support.wire import eventually, invite


async def run(*words, status=0, **env):
    done = await asyncio.to_thread(
        run_forked, "battleship_server.admin", *words, env=clean_environment(**env)
    )
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
    return done.stderr if status else done.stdout


@pytest.fixture
def admin(redis):
    return lambda *words, **options: run("--redis-url", redis.url, *words, **options)


async def test_players_are_found_by_part_of_a_disguised_name(admin, guest, server):
    name = new_name()
    wire = await guest(server, name=f"\u0405ly {name}")
    _, row = (await admin("players", "sly", name.upper())).splitlines()
    assert (row.split()[0], row.split()[3:]) == (wire.id, ["guest", "\u0405ly", name])
    assert "No player has the id" in await admin("ban", name, status=1)


async def test_a_rename_reaches_open_sockets_and_games_and_play_goes_on(admin, ada, bo, server):
    table = await invite(ada, bo)
    await admin("rename", ada.id, "Good", "Sport")
    assert (await bo.expect("snapshot"))["players"][0]["name"] == "Good Sport"
    news = set()
    while not news >= {"renamed", "snapshot"}:
        news.add((await ada.receive())["type"])
    assert (await table.play_out())["outcome"]["reason"] == "sunk"
    assert server.get(f"/api/games/{table.game}/record")[1]["players"][0]["name"] == "Good Sport"


async def test_a_ban_closes_sockets_and_lifting_it_gives_everything_back(admin, open_wire, ada, server):
    key = await register(ada)
    await admin("ban", f"{server.url}/p/{ada.id}")
    await ada.expect("signed_out", banned=True)
    wire = await open_wire(server)
    for secret in ({"token": ada.token}, {"recovery_key": key}):
        assert (await wire.ask("hello", "error", version=1, **secret))["cause"] == "banned"
    await admin("unban", ada.id)
    assert (await wire.hello(token=ada.token)).welcome["registered"]


async def test_ban_unban_reset_and_delete_reach_the_leaderboard_on_a_cluster(member, start, start_server):
    cluster = Cluster(start)
    server, env = start_server(redis_url=cluster.url), {"BATTLESHIP_REDIS_URL": cluster.url}
    ada, bo = await member(server), await member(server)
    for _ in range(5):
        await rated_game(ada, bo)

    def ranks():
        return [(row["rank"], row["player"]["id"]) for row in server.get("/api/leaderboard")[1]["players"]]

    exported = {
        each["player"]["id"]: each
        for each in map(json.loads, (await run("export", "--players", **env)).splitlines())
    }
    assert exported[ada.id]["ratings"] == server.get(f"/api/players/{ada.id}")[1]["ratings"] != {}
    await run("ban", ada.id, **env)
    assert ranks() == [(1, bo.id)]
    await run("unban", ada.id, **env)
    assert ranks() == [(1, ada.id), (2, bo.id)]
    assert "had classic 1" in await run("reset-rating", ada.id, **env)
    profile = server.get(f"/api/players/{ada.id}")[1]
    assert (ranks(), profile["ratings"], profile["against_players"]["wins"]) == ([(1, bo.id)], {}, 5)
    await run("delete", bo.id, **env)
    assert (ranks(), server.get(f"/api/players/{bo.id}")[0]) == ([], 404)


async def test_recover_gives_a_link_code(admin, guest, ada, server):
    assert (await guest(server, link_code=await admin("recover", ada.id))).id == ada.id


async def test_a_game_is_ended_for_all_who_follow_it_and_leaves_the_lists(admin, ada, bo, redis):
    table = await invite(ada, bo)
    await admin("end-game", table.game.lower())
    outcome = (await table.all_expect("ended"))["outcome"]
    assert (outcome["winner"], outcome["reason"]) == (None, "abandoned")
    await eventually(lambda: not redis.call("EXISTS", f"battleship:guest:{{{ada.id}}}:open"))
    assert "already over" in await admin("end-game", table.game, status=1)
    assert "There is no game" in await admin("end-game", "22222222", status=1)


async def test_the_host_ends_a_tournament_and_renames_a_player_in_it(admin, ada, bo):
    code = await begin(ada, "arena", ada, bo)
    await admin("end-tournament", f"http://club.example/t/{code.lower()}")
    await bo.until("tournament", status="finished")
    assert "already over" in await admin("end-tournament", code, status=1)
    await admin("rename", ada.id, "Polite")
    assert scores(await do(bo, "watch_tournament", code))[0][0] == "Polite"


async def test_export_and_delete_reach_every_shard_and_show_no_fleet_in_play(guest, start, start_server):
    cluster = Cluster(start)
    server = start_server(redis_url=cluster.url)
    ada, bo = await guest(server, name="Ada"), await guest(server, name="Bo")
    await register(ada, "Ada")
    finished = [await invite(ada, bo)]
    for _ in range(8):
        await finished[-1].resign(ada)
        finished.append(await invite(ada, bo))
    env = {"BATTLESHIP_REDIS_URL": cluster.url}

    records = [read_record(line.encode()) for line in (await run("export", **env)).splitlines()]
    assert sorted(each.game for each in records) == sorted(table.game for table in finished[:-1])
    assert not any(map(verify, records))

    await run("delete", ada.id, **env)
    await ada.until("forgotten")
    assert "Ada" not in (lines := await run("export", **env))
    assert len(lines.splitlines()) == len(finished)
    assert json.loads(await run("export", "--players", **env))["player"] == bo.welcome["player"]


@pytest.mark.parametrize("depth", [1, 120], ids=["short path", "path too long for a socket"])
async def test_a_backup_made_during_play_restores(guest, start_server, tmp_path, depth):
    data, backup = tmp_path / ("d" * depth), tmp_path / "my backup"
    server = start_server("--data-dir", data)
    table = await begin_a_game(guest, server)
    await run("backup", backup, "--data-dir", data)
    await table.resign(table.first)
    assert "already exists" in await run("backup", backup, "--data-dir", data, status=1)
    server.stop()
    shutil.rmtree(data)

    assert table.first.id in await run("players", "--data-dir", backup)
    assert await finish_it(guest, start_server("--data-dir", backup), table) == "sunk"


async def test_a_wrong_place_is_named_and_nothing_is_made_there(tmp_path):
    assert "holds no games" in await run("players", "--data-dir", tmp_path / "typo", status=1)
    assert not (tmp_path / "typo").exists()
    assert "redis-cli --rdb" in await run("backup", tmp_path, "--redis-url", "redis://127.0.0.1", status=1)
