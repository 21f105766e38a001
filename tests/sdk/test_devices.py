"""One player on two sockets, and on two nodes."""

import asyncio

import pytest

from battleship_client import Disconnected, Invited, Refusal, Renamed
from battleship_client.bots import load_bot, play_game
from tests.sdk.table import next_event


@pytest.fixture
async def ada(connect, proxy):
    return await connect(proxy.url, name="Ada")


@pytest.fixture
async def phone(connect, ada, other_server):
    return await connect(other_server.url, token=ada.token)


async def test_a_new_name_reaches_every_device_and_the_next_game(ada, phone):
    player = await ada.rename("Adele")
    assert (player.name, ada.player) == ("Adele", player)
    for client in (ada, phone):
        assert (await next_event(client, Renamed)).player == client.player == player
    assert (await phone.invite()).host == player


async def test_a_bad_name_is_refused_and_the_old_one_kept(ada):
    with pytest.raises(Refusal) as refused:
        await ada.rename("x" * 500)
    assert (refused.value.code, ada.player.name) == ("bad_name", "Ada")


async def test_a_renaming_during_a_reconnect_is_learnt(ada, phone, proxy):
    proxy.cut()
    await next_event(ada, Disconnected)
    await phone.rename("Adele")
    proxy.restore()
    assert (await next_event(ada, Renamed)).player.name == ada.player.name == "Adele"


@pytest.mark.parametrize("heard", ["at once", "on reconnecting"])
async def test_another_devices_invite_is_never_taken_for_the_answer(ada, phone, proxy, heard):
    if heard == "at once":
        theirs, ours = await asyncio.gather(phone.invite(), ada.invite())
    else:
        proxy.go_silent()
        inviting = asyncio.create_task(ada.invite())
        theirs = await phone.invite()
        ada.drop()
        ours = await inviting
    assert ours.game != theirs.game
    await ada.wait_until(lambda: {*ada.invites} == {ours.game, theirs.game})


async def test_an_invite_that_is_joined_before_its_reply_comes_is_still_an_invite(ada, phone, proxy, connect):
    proxy.lose_replies()
    inviting = asyncio.create_task(ada.invite("salvo", turn_seconds=60))
    heard = await next_event(phone, Invited)
    await (await connect()).join(heard)
    ada.drop()
    assert await inviting == heard
    assert (await ada.wait_for_start(heard)).game == heard.game
    assert not ada.invites


async def test_an_invite_that_is_withdrawn_before_its_reply_comes_is_over(ada, phone, proxy):
    proxy.lose_replies()
    inviting = asyncio.create_task(ada.invite())
    await phone.resign(await next_event(phone, Invited))
    ada.drop()
    with pytest.raises(Refusal) as refused:
        await inviting
    assert refused.value.code == "game_over"


async def test_a_bot_and_a_seek_keep_to_their_own_games(ada, phone, connect, pool):
    seeking = asyncio.create_task(ada.seek(pool=pool))
    theirs = await phone.computer("easy")
    await ada.wait_until(lambda: theirs.game in ada.games)
    ours = await ada.computer("easy")
    await play_game(ada, load_bot("random"), ours)
    assert ours.outcome.reason == "sunk"
    assert not (await phone.watch(theirs)).target.shots
    assert (await (await connect()).seek(pool=pool)).game == (await seeking).game
