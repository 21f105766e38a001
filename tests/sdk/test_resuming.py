"""Each call takes effect once and returns the truth, whichever half of its round trip is lost."""

import asyncio

import pytest

from battleship_client import (
    ConnectionFailed,
    Disconnected,
    Ended,
    Error,
    Reconnected,
    Refusal,
    RematchOffered,
    SeekCancelled,
    Seeking,
)
from tests.sdk.table import FLEET, begin, moves_by, next_event
from tests.support.proxy import Proxy


async def lose_link(proxy, client):
    proxy.cut()
    await next_event(client, Disconnected)


async def test_a_silent_proxy_is_noticed_and_the_shot_that_it_swallowed_is_fired(proxy, connect):
    ada, bob = await connect(proxy.url, heartbeat=0.3), await connect()
    ours, theirs = await begin(ada, bob)
    proxy.go_silent()
    assert [shot.result for shot in await ada.fire(ours, "A1")] == ["hit"]
    assert (await next_event(ada, Disconnected)).reason == "the server stopped answering"
    await next_event(ada, Reconnected)
    assert moves_by(await bob.watch(theirs), ours.seat) == ["A1"]


async def test_a_shot_whose_answer_was_lost_is_one_shot_with_its_true_result(proxy, connect):
    ada, bob = await connect(proxy.url), await connect()
    ours, theirs = await begin(ada, bob)
    proxy.lose_replies()
    firing = asyncio.create_task(ada.fire(ours, "A1"))
    await bob.wait_for_turn(theirs)
    await bob.fire(theirs, "J1")
    ada.drop()
    assert [shot.result for shot in await firing] == ["hit"]
    assert ours.my_turn
    assert moves_by(await bob.watch(theirs), ours.seat) == ["A1"]


async def test_a_game_that_ends_during_a_reconnect_is_learnt_by_player_and_spectator(proxy, connect):
    ada, bob, eve = await connect(proxy.url), await connect(), await connect(proxy.url)
    ours, theirs = await begin(ada, bob)
    seen = await eve.watch(ours.game)
    await lose_link(proxy, ada)
    firing = asyncio.create_task(ada.fire(ours, "A1"))
    await bob.resign(theirs)
    proxy.restore()
    with pytest.raises(Refusal, match="ended before that shot"):
        await firing
    assert not await eve.wait_for_turn(seen)
    assert ours.outcome == seen.outcome == theirs.outcome


async def test_a_seek_is_resumed_under_its_own_id(proxy, connect, pool):
    ada, bob = await connect(proxy.url), await connect()
    seek = asyncio.create_task(ada.seek(pool=pool))
    before = await next_event(ada, Seeking)
    ada.drop()
    assert (await next_event(ada, Seeking)).seek_id == before.seek_id
    assert (await bob.seek(pool=pool)).game == (await seek).game


async def test_a_pairing_that_went_unheard_is_found_and_beats_a_cancel(proxy, connect, pool):
    ada, bob = await connect(proxy.url), await connect()
    seek = asyncio.create_task(ada.seek(pool=pool))
    await next_event(ada, Seeking)
    proxy.lose_replies()
    theirs = await bob.seek(pool=pool)
    ada.drop()
    assert not await ada.cancel()
    assert (await seek).game == theirs.game
    assert list(ada.games) == [theirs.game]


async def test_a_seek_goes_on_if_its_game_is_lost_before_it_is_heard_of(proxy, connect, pool, redis):
    ada, bob, eve = await connect(proxy.url), await connect(), await connect()
    seek = asyncio.create_task(ada.seek(pool=pool))
    await next_event(ada, Seeking)
    proxy.lose_replies()
    lost = await bob.seek(pool=pool)
    redis.call("DEL", f"battleship:game:{{{lost.game}}}")
    ada.drop()
    assert (await eve.seek(pool=pool)).game == (await seek).game != lost.game


async def test_a_seek_can_be_cancelled_across_a_reconnect(proxy, connect, pool):
    ada = await connect(proxy.url)
    seek = asyncio.create_task(ada.seek(pool=pool))
    await next_event(ada, Seeking)
    proxy.go_silent()
    ada.drop()
    assert await ada.cancel()
    with pytest.raises(SeekCancelled):
        await seek


@pytest.mark.parametrize("lost", ["command", "reply"])
async def test_an_interrupted_invite_is_made_once(proxy, connect, lost):
    ada = await connect(proxy.url)
    earlier = await ada.invite()

    async def on_the_server():
        return set((await connect(token=ada.token)).invites)

    proxy.go_silent() if lost == "command" else proxy.lose_replies()
    inviting = asyncio.create_task(ada.invite())
    while len(await on_the_server()) < (1 if lost == "command" else 2):
        pass
    ada.drop()
    invite = await inviting
    assert invite.game != earlier.game
    assert await on_the_server() == {earlier.game, invite.game}


async def test_an_invite_withdrawn_during_a_reconnect_ends(proxy, connect):
    ada, eve = await connect(), await connect(proxy.url)
    invite = await ada.invite()
    await eve.watch(invite)
    await lose_link(proxy, eve)
    await ada.resign(invite)
    proxy.restore()
    assert (await next_event(eve, Ended)).outcome.reason == "aborted"
    assert not eve.invites


async def test_a_resignation_and_a_rematch_outlast_their_lost_answers(proxy, connect):
    ada, bob = await connect(proxy.url), await connect()
    ours, theirs = await begin(ada, bob)
    proxy.lose_replies()
    resigning = asyncio.create_task(ada.resign(ours))
    await next_event(bob, Ended)
    ada.drop()
    await resigning
    assert ours.outcome.reason == "resigned"
    await next_event(ada, Reconnected)
    proxy.lose_replies()
    asking = asyncio.create_task(ada.rematch(ours, fleet=FLEET))
    await next_event(bob, RematchOffered)
    again = await bob.rematch(theirs)
    ada.drop()
    assert ((await asking).game, (await asking).fleet) == (again.game, FLEET)


async def test_a_token_resumes_the_seat_while_the_old_socket_is_open(connect):
    ada, bob = await connect(name="Ada"), await connect()
    ours, _ = await begin(ada, bob)
    again = await connect(token=ada.token)
    assert (again.player, again.games[ours.game].seat) == (ada.player, ours.seat)
    await again.fire(ours.game, "A1")
    await ada.wait_until(lambda: not ours.my_turn)
    assert moves_by(ours, ours.seat) == ["A1"]


async def test_play_moves_to_another_node_when_one_is_killed(connect, start_server, redis, server):
    doomed = start_server(redis_url=redis.url)
    ada, bob = await connect([doomed.url, server.url]), await connect()
    ours, _ = await begin(ada, bob)
    doomed.kill()
    assert [shot.result for shot in await ada.fire(ours, "A1")] == ["hit"]
    assert (await next_event(ada, Reconnected)).server.port == server.port


async def test_a_shot_and_an_invite_wait_out_an_outage_of_redis(connect, start_server, start_redis):
    redis = start_redis()
    server = start_server(redis_url=redis.url)
    ada, bob = await connect(server.url), await connect(server.url)
    ours, _ = await begin(ada, bob)
    redis.kill()
    firing, inviting = asyncio.create_task(ada.fire(ours, "A1")), asyncio.create_task(bob.invite())
    assert (await next_event(ada, Error)).code == (await next_event(bob, Error)).code == "unavailable"
    await asyncio.to_thread(redis.start)
    assert [shot.result for shot in await firing] == ["hit"]
    invite = await inviting
    returned = await connect(server.url, token=bob.token)
    assert list(returned.invites) == [invite.game]
    assert moves_by(returned.games[ours.game], ours.seat) == ["A1"]


async def test_a_shot_is_sent_again_as_soon_as_the_server_shows_that_redis_is_back(
    connect, start_server, start_redis, monkeypatch
):
    monkeypatch.setattr("battleship_client.sdk.requests.short_backoff", lambda _: 3600)
    redis = start_redis()
    server = start_server(redis_url=redis.url)
    ada, bob = await connect(server.url), await connect(server.url)
    ours, _ = await begin(ada, bob)
    redis.kill()
    firing = asyncio.create_task(ada.fire(ours, "A1"))
    await next_event(ada, Error)
    await asyncio.to_thread(redis.start)
    assert [shot.result for shot in await firing] == ["hit"]


async def test_a_client_gives_up_when_told_to_and_when_its_token_is_forgotten(connect, server, start_server):
    async with Proxy(server.port) as proxy:
        hasty, patient = await connect(proxy.url, give_up_after=0.1), await connect(proxy.url)
        proxy.cut()
        with pytest.raises(ConnectionFailed, match="Cannot reach"):
            await hasty.history()
        proxy.target_port = start_server().port
        proxy.restore()
        with pytest.raises(Refusal, match="does not know that token"):
            await next_event(patient, Reconnected)


async def test_an_argument_that_cannot_be_sent_fails_its_call_and_no_other(connect):
    ada = await connect()
    with pytest.raises(UnicodeError):
        await ada.rename("\udcff")
    ada.drop()
    assert (await ada.rename("Ada")).name == "Ada"
