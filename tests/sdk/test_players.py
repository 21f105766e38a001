"""Registering, signing in on other devices, and being signed out."""

import asyncio
import secrets

import pytest

from battleship_client import (
    Client,
    Disconnected,
    Reconnected,
    Refusal,
    Renamed,
    SignedOut,
    parse_game,
    player_profile,
)
from tests.sdk.table import begin, exchange_shots, next_event, until


@pytest.fixture
def name():
    return f"Ada {secrets.token_hex(4)}"


@pytest.fixture
async def ada(connect, proxy):
    return await connect(proxy.url, device="Laptop")


@pytest.fixture
async def phone(connect, ada, other_server):
    return await connect(other_server.url, link_code=(await ada.link_device()).code, device="Phone")


async def test_registering_keeps_the_player_and_reaches_every_device(ada, phone, name, connect):
    guest = ada.player
    assert not ada.registered
    registered = await ada.register(name)
    assert (registered.player.id, registered.player.name) == (guest.id, name)
    for client in (ada, phone):
        assert await next_event(client, Renamed) == Renamed(registered.player, registered=True)
        assert (client.player, client.registered) == (registered.player, True)
    with pytest.raises(Refusal) as refused:
        await (await connect()).register(name.upper())
    assert refused.value.code == "name_taken"


async def test_only_the_latest_recovery_key_signs_in(ada, name, connect):
    old = (await ada.register(name)).recovery_key
    new = (await ada.replace_recovery_key()).recovery_key
    assert (await connect(recovery_key=new)).player == ada.player
    with pytest.raises(Refusal, match="recovery key is wrong"):
        await connect(recovery_key=old)


async def test_the_key_that_register_returns_works_even_if_a_reply_was_lost(ada, phone, proxy, name, connect):
    proxy.lose_replies()
    registering = asyncio.create_task(ada.register(name))
    await next_event(phone, Renamed)
    ada.drop()
    assert (await connect(recovery_key=(await registering).recovery_key)).registered


async def test_a_linked_device_reconnects_with_its_own_token(ada, phone):
    token = phone.token
    assert phone.player == ada.player
    assert token != ada.token
    phone.drop()
    await next_event(phone, Reconnected)
    assert phone.token == token
    devices = {device.name: device.current for device in await phone.devices()}
    assert devices == {"Laptop": False, "Phone": True}


async def test_a_link_leads_to_the_server_as_this_client_reaches_it(ada, proxy):
    offer = await ada.link_device()
    assert offer.link == f"{proxy.url}/link#{offer.code}"


@pytest.mark.parametrize("away", [False, True], ids=["connected", "away"])
async def test_a_device_that_is_signed_out_ends_and_does_not_become_a_guest(ada, phone, proxy, away):
    if away:
        proxy.cut()
        await next_event(ada, Disconnected)
    await phone.sign_out(next(device for device in await phone.devices() if not device.current))
    proxy.restore()
    with pytest.raises(Refusal if away else SignedOut):
        await ada.wait_closed()
    assert ada.closed
    assert [device.name for device in await phone.devices()] == ["Phone"]


async def test_signing_oneself_out_ends_the_client_and_the_token(ada, phone, connect):
    await ada.sign_out()
    with pytest.raises(SignedOut, match="signed out"):
        await ada.ping()
    with pytest.raises(Refusal) as refused:
        await connect(token=ada.token)
    assert refused.value.code == "bad_token"
    assert await phone.ping()


def test_two_secrets_are_one_too_many():
    with pytest.raises(ValueError, match="only one"):
        Client(token="a", link_code="b")


async def test_a_join_code_is_given_as_an_argument_or_in_a_link_and_invites_pass_it_on(start_server, connect):
    server = start_server("--join-code", "tea & cake.")
    with pytest.raises(Refusal) as refused:
        await connect(server.url)
    assert (refused.value.code, refused.value.cause) == ("bad_token", "join_code")
    ada = await connect(server.url, join_code="tea & cake.")
    address, game = parse_game(f"Come and play: {ada.link(await ada.invite())}.")
    assert (await (await connect(address)).join(game)).players[0] == ada.player


async def test_export_gives_each_finished_game_and_forgetting_ends_every_device(ada, phone, connect, server):
    bob = await connect()
    game, _ = await begin(ada, bob)
    await ada.fire(game, "A1")
    await bob.resign(game)
    assert (await until(ada.export, lambda page: page.records)).records == (await ada.record(game),)
    await ada.forget_me()
    for client in (ada, phone):
        with pytest.raises(SignedOut) as ended:
            await client.wait_closed()
        assert ended.value.forgotten
    with pytest.raises(Refusal) as refused:
        await player_profile(ada.player.id, server.url)
    assert refused.value.code == "no_such_player"


async def test_forgetting_succeeds_even_if_its_reply_is_lost(ada, phone, proxy):
    proxy.lose_replies()
    forgetting = asyncio.create_task(ada.forget_me())
    with pytest.raises(SignedOut):
        await phone.wait_closed()
    ada.drop()
    assert await forgetting is None
    assert ada.closed


@pytest.mark.parametrize("heard", ["at once", "on reconnecting"])
async def test_a_rated_game_moves_both_ratings_and_the_profiles(ada, proxy, connect, name, server, heard):
    bob = await connect()
    await ada.register(name)
    await bob.register(name.replace("Ada", "Bob"))
    ours, theirs = await begin(ada, bob, turn_seconds=600, rated=True)
    assert ours.rated
    await exchange_shots(ada, ours, bob, theirs)
    if heard == "on reconnecting":
        proxy.lose_replies()
    await bob.resign(theirs)
    changes = await bob.wait_for_rating(theirs)
    if heard == "on reconnecting":
        ada.drop()
    assert await ada.wait_for_rating(ours) == changes
    won, lost = changes[ours.seat], changes[theirs.seat]
    assert won.after > won.before == 1500 > lost.after

    view = await until(lambda: bob.profile(f"{server.url}/p/{ada.player.id}"), lambda view: view.score.losses)
    assert (view.profile.ratings["classic"].rating, view.hiding) == (won.after, None)
    page = await until(lambda: bob.player_games(ada.player), lambda page: page.games)
    assert [game.game for game in page.games] == [ours.game]


async def test_a_game_that_is_not_rated_has_no_rating_to_wait_for(ada, connect):
    game, _ = await begin(ada, await connect())
    await ada.resign(game)
    assert await ada.wait_for_rating(game) == ()
