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


async def test_moves_made_in_place_of_those_taken_back_are_told(server, bob, redis):
    async with Client(server.url, name="Ada") as ada:
        game, _ = await begin(ada, bob, rules="streak")
        narrator = Narrator()
        narrator.begin(game)
        await ada.fire(game, "A1")
        assert narrator.news()[0] == "You fire at A1: hit."
        redis.call("RPOP", f"battleship:game:{{{game.game}}}")
        while "A1" in game.target.shots:
            await asyncio.gather(ada.watch(game), return_exceptions=True)
        await ada.fire(game, "B1")
        assert narrator.news()[:2] == [
            "The server lost the last 1 move, and the game goes on from before.",
            "You fire at B1: hit.",
        ]
