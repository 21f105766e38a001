import asyncio

from battleship_client import Client
from battleship_client.cli.flows.narrator import Narrator
from tests.sdk.table import begin


async def test_two_rematch_offers_that_arrive_together_are_one_agreement(server, bob):
    async with Client(server.url, name="Ada") as ada, Client(server.url) as eve:
        game, _ = await begin(ada, bob)
        await ada.resign(game)
        seen, narrator = await eve.watch(game.game), Narrator()
        narrator.begin(seen)
        await asyncio.gather(ada.rematch(game), bob.rematch(game.game))
        await eve.wait_until(lambda: all(seen.rematch_asked))
        assert [line for line in narrator.news() if "rematch" in line] == ["Ada and Bob agree to a rematch."]
