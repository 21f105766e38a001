"""Today's SDK on a released node, which knows neither `request_id` nor `rename`."""

import asyncio

import pytest

from battleship_client import Error, Reconnected, Refusal
from battleship_shared import RULE_SETS, parse_fleet
from tests.cli.run import call_main
from tests.sdk.table import FLEET, FLEET_TEXT, next_event
from tests.support.proxy import Proxy

OPENINGS = pytest.mark.parametrize(
    "open_game", [lambda ada: ada.invite(), lambda ada: ada.computer("easy")], ids=["invite", "computer"]
)


@pytest.fixture
async def proxy(old):
    async with Proxy(old.port) as proxy:
        yield proxy


@pytest.fixture
def games_of(connect, old):
    async def on_the_server(client):
        other = await connect(old.url, token=client.token)
        await other.close()
        return {*other.games, *other.invites}

    return on_the_server


@OPENINGS
@pytest.mark.parametrize("lost", ["command", "reply"])
@pytest.mark.parametrize("path", ["old old", "old new", "new old"])
async def test_an_interrupted_request_opens_one_game(
    old, new, proxy, connect, games_of, open_game, lost, path
):
    first, second = ({"old": old, "new": new}[name] for name in path.split())
    proxy.target_port = first.port
    ada = await connect([proxy.url, second.url])
    earlier = {(await open_game(ada)).game for _ in range(2)}
    await ada.unwatch(min(earlier))

    proxy.go_silent() if lost == "command" else proxy.lose_replies()
    opening = asyncio.create_task(open_game(ada))
    while len(await games_of(ada)) < (2 if lost == "command" else 3):
        pass
    ada.drop()
    game = (await opening).game
    assert game not in earlier
    assert await games_of(ada) == {*earlier, game}


@OPENINGS
async def test_a_request_waits_out_an_outage_of_redis(release, start, start_redis, connect, open_game):
    redis = start_redis()
    server = start(release.server, redis_url=redis.url)
    ada = await connect(server.url)
    redis.freeze()
    opening = asyncio.create_task(open_game(ada))
    assert (await next_event(ada, Error)).code == "unavailable"
    redis.thaw()
    game = (await opening).game
    await next_event(ada, Reconnected)
    returned = await connect(server.url, token=ada.token)
    assert [*returned.games, *returned.invites] == [game]


async def test_of_two_invites_that_fit_neither_is_taken_for_the_answer(old, proxy, connect, games_of):
    ada = await connect(proxy.url)
    phones = await (await connect(old.url, token=ada.token)).invite()
    proxy.lose_replies()
    inviting = asyncio.create_task(ada.invite())
    while len(await games_of(ada)) < 2:
        pass
    ada.drop()
    assert (await inviting).game != phones.game


async def test_another_devices_game_with_another_fleet_is_not_taken_for_the_answer(old, proxy, connect):
    ada = await connect(proxy.url)
    fleet = parse_fleet(FLEET_TEXT.replace("E1", "J1"), RULE_SETS["classic"])
    phones = await (await connect(old.url, token=ada.token)).computer("easy", fleet=fleet)
    proxy.go_silent()
    starting = asyncio.create_task(ada.computer("easy", fleet=FLEET))
    await asyncio.sleep(0)
    ada.drop()
    assert (await starting).game != phones.game


async def test_renaming_is_refused_with_the_way_that_works(old, connect):
    ada = await connect(old.url, name="Ada")
    with pytest.raises(Refusal, match="connect with your token and the new name") as refused:
        await ada.rename("Adele")
    assert (refused.value.code, ada.player.name) == ("bad_message", "Ada")
    assert (await connect(old.url, token=ada.token, name="Adele")).player.name == "Adele"


@pytest.mark.parametrize(
    "call",
    [
        lambda ada: ada.register("Ada"),
        lambda ada: ada.link_device(),
        lambda ada: ada.sign_out(),
        lambda ada: ada.forget_me(),
        lambda ada: ada.profile(),
        lambda ada: ada.player_games(ada.player),
        lambda ada: ada.leaderboard(),
        lambda ada: ada.invite(turn_seconds=30, rated=True),
    ],
)
async def test_what_needs_lasting_players_says_that_the_server_is_too_old(old, connect, call):
    ada = await connect(old.url)
    with pytest.raises(Refusal, match="too old"):
        await call(ada)
    assert not ada.invites
    assert not ada.closed


async def test_the_account_command_renames_a_guest_and_promises_no_more(old, tmp_path, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_HOME", str(tmp_path))

    async def account(*words):
        return await asyncio.to_thread(call_main, ["account", *words, "--server", old.url])

    assert await account("register", "Ada") == (1, "This server is too old to register players.\n")
    assert await account("rename", "Adele") == (0, "You are now Adele.\n")
    assert await account("delete") == (1, "This server is too old to have accounts.\n")


async def test_a_link_code_never_passes_for_a_new_guest(old, connect):
    with pytest.raises(Refusal, match="too old"):
        await connect(old.url, link_code="ABCD-EFGH")


async def test_tournaments_and_a_pools_games_are_refused_as_too_new(connect, old):
    ada = await connect(old.url)
    for call in (
        ada.create_tournament("Friday", "arena"),
        ada.next_game("K7QM2XPD"),
        ada.tournament_rounds("K7QM2XPD"),
        ada.live_games(pool="class"),
    ):
        with pytest.raises(Refusal, match="too old"):
            await call
