"""What users stored with the release opens, whole. Never edit the fixtures to pass."""

import hashlib
import json
import shutil
from collections import Counter

import msgspec
import pytest

from tests.compatibility.answers import as_released, describe
from tests.conftest import running
from tests.sdk.table import FLEET, SHIP_SQUARES, begin, moves_by
from tests.support.processes import RedisProcess, ServerProcess, wait_until
from tests.support.release import FIXTURES, run_python
from tests.support.stored import log_key

DATA = json.loads((FIXTURES / "data.json").read_text(encoding="utf-8"))
GAMES, TOKENS = DATA["games"], DATA["tokens"]


def restore(redis):
    for command in DATA["redis"]:
        redis.call(*command)
    return redis.url


def battleship(*words, **env):
    return run_python("-m", "battleship_client", *words, env=env)


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    """A server with the release's data, for the tests that play nothing."""
    with (
        running(RedisProcess(tmp_path_factory.mktemp("redis"))) as redis,
        running(ServerProcess(tmp_path_factory.mktemp("server"), redis_url=restore(redis))) as server,
    ):
        yield server


def test_the_data_set_has_every_kind_of_entry_ending_and_rule_set():
    entries = [json.loads(each) for command in DATA["redis"] if command[0] == "RPUSH" for each in command[2:]]
    records = [body for path, body in DATA["shown"].items() if path.endswith("/record")]
    assert {entry[0] for entry in entries} == {
        "opened",
        "joined",
        "fired",
        "clock",
        "ended",
        "rematch",
        "next",
    }
    assert {each["outcome"]["reason"] for each in records} == {
        "sunk",
        "resigned",
        "timeout",
        "aborted",
        "abandoned",
    }
    assert {each["rules"]["name"] for each in records} == {"classic", "streak", "salvo", "russian"}


def test_every_game_and_record_is_shown_as_the_release_showed_it(restored):
    for path, body in DATA["shown"].items():
        assert as_released(restored.get(path)[1], body) == body, path


def test_finished_games_are_packed_unasked_and_are_shown_as_before(start_redis, start_server):
    redis = start_redis()
    server = start_server(redis_url=restore(redis))
    finished = [body["game"] for path, body in DATA["shown"].items() if path.endswith("/record")]
    wait_until(lambda: all(redis.call("LLEN", log_key(game)) == 2 for game in finished), "they are packed")
    assert max(redis.call("MEMORY USAGE", log_key(game)) for game in finished) <= 2048
    for path, body in DATA["shown"].items():
        assert as_released(server.get(path)[1], body) == body, path


def test_the_releases_games_count_in_profiles(restored):
    records = [body for path, body in DATA["shown"].items() if path.endswith("/record")]
    expected = Counter(
        (player["id"], "wins" if seat == record["outcome"]["winner"] else "losses")
        for record in records
        for seat, player in enumerate(record["players"])
        if record["outcome"]["winner"] is not None and not player["id"].startswith("computer")
    )

    def counted(player, result):
        profile = restored.get(f"/api/players/{player}")[1]
        return profile["against_players"][result] + profile["against_computer"][result]

    assert expected
    wait_until(lambda: {key: counted(*key) for key in expected} == expected, "they are counted")


def test_every_route_still_answers(restored):
    assert {path: describe(restored.get(path)) for path in DATA["routes"]} == DATA["routes"]


async def test_each_players_history_is_whole(restored, connect):
    for name, games in DATA["histories"].items():
        client = await connect(restored.url, token=TOKENS[name])
        history = json.loads(msgspec.json.encode((await client.history()).games))
        assert (client.player.name, as_released(history, games)) == (name, games)


async def test_all_that_was_unfinished_can_be_played_on(start_redis, start_server, connect):
    url = start_server(redis_url=restore(start_redis())).url
    ada, bo = [await connect(url, token=TOKENS[name]) for name in ("Ада", "Bo")]
    assert {*ada.games} == {GAMES["rematch in progress"], GAMES["computer, in progress"]}

    ours, theirs = ada.games[GAMES["rematch in progress"]], bo.games[GAMES["rematch in progress"]]
    shooter, game = (ada, ours) if ours.my_turn else (bo, theirs)
    assert [shot.result for shot in await shooter.fire(game, "A2")] == ["hit"]

    against_computer = ada.games[GAMES["computer, in progress"]]
    await ada.fire(against_computer, "A2")
    assert await ada.wait_for_turn(against_computer)
    assert (against_computer.fleet, moves_by(against_computer, 0)) == (FLEET, ["A1", "A2"])

    # Before the invite, since an offer lapses when its maker starts another game.
    offered = await ada.watch(GAMES["rematch offered"])
    accepter = bo if offered.rematch_asked[offered.seat] else ada
    assert (await accepter.rematch(offered.game)).rematch_of == offered.game

    await bo.join(GAMES["open invite"])
    joined = await ada.wait_for_start(GAMES["open invite"])
    assert (joined.fleet, joined.turn_seconds) == (FLEET, 60)


def test_a_saved_record_verifies_and_replays():
    file = FIXTURES / "record.json"
    record = json.loads(file.read_text(encoding="utf-8"))
    assert record["game"] in battleship("verify", file)
    assert "Ада" in battleship("replay", file, "--summary")
    assert json.loads(battleship("replay", file, "--json"))["game"] == record["game"]
    assert as_released(json.loads(battleship("replay", file, "--save", "-")), record) == record


def test_a_config_folders_guest_still_signs_in(restored, tmp_path):
    def folder_for(url):
        """As the release names it. The server is on another port now."""
        return f"guests/127.0.0.1-{url.rpartition(':')[2]}-{hashlib.sha256(url.encode()).hexdigest()[:12]}"

    shutil.copytree(FIXTURES / "config" / folder_for(DATA["server"]), tmp_path / folder_for(restored.url))
    listing = json.loads(battleship("games", "--json", "--server", restored.url, BATTLESHIP_HOME=tmp_path))
    assert listing["player"]["name"] == "Cy"
    assert [each["game"] for each in listing["recent"]] == [GAMES["computer, resigned"]]


async def test_a_data_folder_made_by_the_release_opens(release, start, start_server, connect):
    before = start(release.server)
    ada, bo = await connect(before.url), await connect(before.url)
    finished, _ = await begin(ada, bo)
    await ada.resign(finished)
    record = await ada.record(finished)
    game, _ = await begin(ada, bo)
    await ada.fire(game, SHIP_SQUARES[0])
    await ada.close()
    await bo.close()
    before.stop()

    after = start_server("--data-dir", before.folder / "data")
    bo = await connect(after.url, token=bo.token)
    assert await bo.record(finished) == record
    assert bo.games[game.game].turns == game.turns
    assert [shot.result for shot in await bo.fire(game.game, SHIP_SQUARES[0])] == ["hit"]
