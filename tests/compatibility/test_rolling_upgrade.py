"""Nodes are replaced one at a time, and the stored format rises only when no released node is left."""

import asyncio
import contextlib
import subprocess

from tests.loadtest.trial import Trial
from tests.sdk.table import begin, moves_by
from tests.support.wire import Wire, eventually, invite, until_claim_at, until_server_time

LEASE_MS = 5000


def stored_format(redis):
    return int(redis.call("GET", "battleship:format"))


def upgrade(node):
    """Today's code takes over the node's port."""
    node.stop()
    del node.env["PYTHONPATH"]
    node.start()


def new_nodes_lease(redis):
    """When it last reported, and since when it has been steady. Only new nodes add their format."""
    (lease,) = [each.split() for each in redis.call("HVALS", "battleship:nodes") if len(each.split()) > 2]
    return int(lease[0]), int(lease[1])


async def test_games_go_on_while_every_node_is_replaced(release, start, start_redis, connect):
    redis = start_redis()
    nodes = [start(release.server, redis_url=redis.url) for _ in range(2)]
    urls = [node.url for node in nodes]
    ada, bo = await connect(urls), await connect(urls[::-1])
    ours, theirs = await begin(ada, bo)
    against_computer, invited = await ada.computer("easy"), await bo.invite()

    async def everybody_plays(square):
        await bots.play(100)
        for client, game in ((ada, ours), (bo, theirs), (ada, against_computer)):
            assert await client.wait_for_turn(game)
            await client.fire(game, square)

    async with contextlib.AsyncExitStack() as stack:
        bots = Trial(urls, games=4, spectators=2, think=0.02)
        stack.push_async_callback(bots.close)
        await everybody_plays("A1")
        await asyncio.to_thread(upgrade, nodes[0])
        await everybody_plays("A2")
        assert stored_format(redis) == 1
        await asyncio.to_thread(upgrade, nodes[1])
        await everybody_plays("A3")
        await eventually(lambda: stored_format(redis) == 2)
        await everybody_plays("A4")
        assert await bots.finish() == {}

    for game in (ours, against_computer):
        await ada.resign(game)
        assert moves_by(await ada.record(game), game.seat) == ["A1", "A2", "A3", "A4"]
    assert (await ada.join(invited)).game == (await bo.wait_for_start(invited)).game


async def test_an_outage_of_redis_does_not_pass_for_the_end_of_the_release(
    release, start, start_redis, start_server, connect
):
    redis = start_redis()
    old = start(release.server, redis_url=redis.url)
    new = start_server(redis_url=redis.url)
    ada, bo = await connect(old.url), await connect(new.url)
    ours, theirs = await begin(ada, bo)

    def steady_for():
        beat, since = new_nodes_lease(redis)
        return beat - since if since > last_beat else 0

    # The released node is also the slower to come back, so the new one finds its lease run out.
    old.freeze()
    last_beat, _ = new_nodes_lease(redis)
    redis.freeze()
    await asyncio.sleep(LEASE_MS / 1000 + 1)
    redis.thaw()
    # One beat proves nothing: it may have waited in the frozen Redis, with nobody left to read the reply.
    await eventually(lambda: steady_for() >= 1000)
    old.thaw()
    await eventually(lambda: steady_for() > LEASE_MS + 1000)
    assert stored_format(redis) == 1
    await ada.fire(ours, "A1")
    assert await bo.wait_for_turn(theirs)

    old.kill()
    await eventually(lambda: stored_format(redis) == 2)
    assert_refuses_to_start(old)


def test_a_new_store_is_in_format_2_and_the_release_refuses_it(release, start_redis, start_server, tmp_path):
    redis = start_redis()
    start_server(redis_url=redis.url)
    assert stored_format(redis) == 2
    assert_refuses_to_start(release.server(tmp_path / "old", redis_url=redis.url))


def test_the_releases_data_folder_is_in_format_2_at_once(release, start, start_server):
    old = start(release.server)
    old.stop()
    start_server("--data-dir", old.folder / "data").stop()
    assert_refuses_to_start(old)


def assert_refuses_to_start(old):
    refused = subprocess.run(old.command, env=old.env, capture_output=True, text=True, timeout=30)
    assert refused.returncode == 1
    assert "is in format '2'" in refused.stderr
    assert "Traceback" not in refused.stderr


async def test_what_needs_format_2_is_unavailable_until_the_release_has_gone(
    release, start, start_redis, start_server
):
    redis = start_redis()
    old = start(release.server, redis_url=redis.url)
    new = start_server("--claim-seconds", 1, redis_url=redis.url)
    ada, bo, cy = [await (await Wire.open(node)).hello() for node in (new, old, new)]
    finished, deserted = await invite(ada, bo), await invite(ada, cy, turn_seconds=600)
    await finished.resign(bo)
    await ada.ask("rematch", "rematch_offered", game=finished.game)
    await cy.close()

    assert await ada.refused("withdraw", game=finished.game) == "unavailable"
    assert await ada.refused("claim", game=deserted.game) == "unavailable"
    assert old.get(f"/api/games/{finished.game}")[1]["rematch_asked"] == [True, False]

    old.stop()
    await until_server_time(ada, await until_claim_at(ada, 1))
    await ada.send("withdraw", game=finished.game)
    await ada.until("withdrawn")
    await ada.send("claim", game=deserted.game)
    assert (await ada.until("ended"))["outcome"]["reason"] == "left"
    for wire in (ada, bo):
        await wire.close()
