"""The released SDK, command line and examples play against today's server."""

import asyncio
import json

import pytest

from battleship_client import Seeking
from tests.sdk.table import next_event

TWO_DEVICES = """
import asyncio, sys
from battleship_client import Client, Phrase

async def main(server):
    async with Client(server, name="Ada") as ada, Client(server) as bo:
        async with Client(server, token=ada.token) as phone:
            await phone.invite()
        async with Client(server, token=ada.token, name="Adele"):
            invite = await ada.invite("salvo")
        await bo.join(invite)
        game = await ada.wait_for_start(invite)
        await ada.say(game, Phrase.HELLO)
        ada.drop()
        await bo.resign(game)
        await ada.wait_for_turn(game)
        again, _ = await asyncio.gather(ada.rematch(game), bo.rematch(game))
        alone = await ada.computer("easy")
        while await ada.wait_for_turn(alone):
            await ada.fire(alone, alone.target.unshot[0])
        await ada.review(alone), await ada.live_games()
        record, past = await ada.record(game), await ada.history()
        print(game.rules.name, record.outcome.reason, again.rematch_of == game.game, len(past.games))

asyncio.run(main(sys.argv[1]))
"""


@pytest.fixture
def run(release, tmp_path):
    return lambda *words: asyncio.to_thread(release.run, *words, env={"BATTLESHIP_HOME": str(tmp_path)})


async def test_the_released_sdk_makes_every_kind_of_game(run, server):
    assert await run("-c", TWO_DEVICES, server.url) == "salvo resigned True 2\n"


async def test_the_released_examples_play_todays_sdk(release, run, start_server, start_redis, connect):
    server, examples = start_server(redis_url=start_redis().url), release.folder / "examples"
    programs = [
        (examples / "raw_client.py", server.ws_url),
        ("-m", "battleship_client", "bot", examples / "bots" / "hunter.py", "--server", server.url),
    ]
    for program in programs:
        client = await connect(server.url, bot=True)
        seeking = asyncio.create_task(client.seek())
        await next_event(client, Seeking)
        opponent = asyncio.create_task(run(*program))
        game = await seeking
        while await client.wait_for_turn(game):
            await client.fire(game, game.target.unshot[0])
        await opponent
        assert game.outcome.reason == "sunk"


async def test_the_released_load_tester_finds_no_fault(run, server):
    flags = ("--games", 2, "--spectators", 1, "--duration", 1, "--drop-rate", 0.02, "--json")
    report = json.loads(await run("-m", "battleship_client", "loadtest", "--server", server.url, *flags))
    assert report["failures"] == []
