import asyncio

from battleship_client import Client
from battleship_client.cli.tui import watch
from tests.cli.tui.person import watching
from tests.sdk.table import FLEET, SHIP_SQUARES, begin


async def test_a_spectator_sees_no_ship_until_the_end_and_follows_the_rematch(server, bob, monkeypatch):
    monkeypatch.setattr(watch, "LINGER_SECONDS", 0)
    invite = await bob.invite(fleet=FLEET)
    async with Client(server.url, name="Zed") as zed, watching(server, invite.game) as eve:
        await eve.sees("Bob is waiting for an opponent")
        theirs = await zed.join(invite, fleet=FLEET)
        game = await bob.wait_for_start(invite)
        await (bob.fire(game, "A2") if game.my_turn else zed.fire(theirs, "A2"))
        await eve.sees("fires at A2: hit.")
        assert eve.ships("left") == eve.ships("right") == set()
        await zed.resign(theirs)
        await eve.sees("Bob wins: Zed resigned.", "Fair play checked", "Keep watching")
        assert eve.ships("left") | eve.ships("right") == set(SHIP_SQUARES)
        second, _ = await asyncio.gather(bob.rematch(game), zed.rematch(theirs))
        await eve.sees(second.game)


async def test_with_no_game_named_it_goes_from_one_live_game_to_the_next(start_server, monkeypatch):
    monkeypatch.setattr(watch, "LINGER_SECONDS", 0)
    server = start_server()
    async with Client(server.url) as bob, Client(server.url) as zed, watching(server) as eve:
        await eve.sees("No game is being played just now")
        first, _ = await begin(bob, zed, listed=True)
        await eve.sees(first.game)
        second, _ = await begin(bob, zed, listed=True)
        await bob.resign(first)
        await eve.sees(second.game)
        await eve.clicks("Quit")
        await eve.leaves()
        assert eve.app.fault is None
