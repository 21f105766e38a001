import json

from battleship_client import Client
from tests.sdk.table import begin


async def test_two_guests_on_one_computer_each_get_their_own_seat_back(battleship, pool):
    players = []
    for name in ("Ada", "Bob"):
        players.append(await battleship("play", "--name", name, "--pool", pool, "--fleet", "random"))
        await players[-1].expect("Looking for an opponent")
    for player in players:
        await player.expect("Fire by typing")
    for player in players:
        await player.kill()
    bob = await battleship("play", "--name", "Bob")
    await bob.expect("(?s)Resuming.*you against Ada")
    ada = await battleship("play")
    await ada.expect("(?s)You are Ada.*Resuming.*you against Bob")


async def test_a_forgotten_or_damaged_token_is_said_and_replaced(battleship, home, server):
    async def sign_in(*words):
        run = await battleship("play", *words)
        run.type("quit")
        assert await run.finish() == 0
        return run.output

    await sign_in("--name", "Ada")
    [file] = home.glob("guests/*/*.json")
    file.write_text(json.dumps({"token": "forgotten", "name": "Ada"}))
    assert "no longer knows your token, so you are a new guest.\nYou are Ada" in await sign_in()
    token = json.loads(file.read_text())["token"]
    assert "new guest" not in await sign_in("--server", f"ws://localhost:{server.port}/ws")
    assert [json.loads(each.read_text())["token"] for each in home.glob("guests/*/*.json")] == [token]
    file.write_bytes(b"\xff{")
    assert "cannot be read, so you are a new guest" in await sign_in()


async def test_a_home_that_cannot_be_written_does_not_stop_play(battleship, home, pool):
    home.write_text("a file, not a folder")
    ada = await battleship("play", "--fleet", "random", "--pool", pool)
    await ada.expect("(?s)Cannot save your guest.*Looking for an opponent")


async def test_games_lists_the_live_ones_and_ones_own(battleship, run, start_server):
    server = start_server()
    here = {"BATTLESHIP_SERVER": server.url}
    assert "No games are being played" in await run("games", "--server", server.url)
    async with Client(server.url, name="Bob") as bob, Client(server.url, name="[b]白鯨", bot=True) as whale:
        live, _ = await begin(bob, whale, listed=True)
        invite = await bob.invite()
        ada = await battleship("play", "--join", invite.game, "--name", "Ada", "--fleet", "random", **here)
        await bob.resign(await bob.wait_for_start(invite))
        assert await ada.finish() == 0
        tables = await battleship("games", **here)
        await tables.expect(rf"{live.game} +classic +Bob.* v \[b\]白鯨 \(bot\).* 5-5")
        await tables.expect(rf"(?s)Your recent games, as Ada.*{invite.game} +classic +Bob +won \(resigned\)")
        listing = json.loads(await run("games", "--json", "--server", server.url))
    assert [game["game"] for game in listing["games"]] == [live.game]
    assert [game["game"] for game in listing["recent"]] == [invite.game]
    assert (listing["player"]["name"], listing["more"]) == ("Ada", False)
