import asyncio
import contextlib

import pytest

from battleship_client import Client
from battleship_client.cli.concurrency import forever
from battleship_client.cli.flows import watch
from battleship_client.cli.flows.game import until_over
from tests.sdk.table import begin

NOTHING = "no game"


class Spectator:
    """A mode that only notes what the flow has it show."""

    follows_rematches = True

    def __init__(self, client):
        self.client = client
        self.notices = []
        self.shown = asyncio.Queue()

    async def sees(self):
        return await asyncio.wait_for(self.shown.get(), 30)

    def notify(self, *lines):
        self.notices += lines

    async def wait_for_any_game(self):
        self.shown.put_nowait(NOTHING)
        await forever()

    async def watch(self, game):
        self.shown.put_nowait(game.game)
        await until_over(self.client, game)

    async def pause_on_ending(self):
        pass


@contextlib.asynccontextmanager
async def tour(server):
    async with Client(server.url) as client:
        spectator = Spectator(client)
        touring = asyncio.create_task(watch.WatchFlow(client, spectator).run(None))
        try:
            yield spectator
        finally:
            touring.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await touring


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(watch, "UNATTENDED_SECONDS", 0.05)


async def test_the_tour_keeps_the_lists_order_and_shows_no_finished_game_that_it_still_names(
    start_server, monkeypatch
):
    server = start_server()
    async with Client(server.url) as ada, Client(server.url) as bob:
        for _ in range(3):
            await begin(ada, bob, listed=True)
        stale = await watch.list_games(ada.server, 20)
        monkeypatch.setattr(watch, "list_games", lambda *_: asyncio.sleep(0, stale))
        first, second, third = (game.game for game in stale[0])
        await ada.resign(second)
        async with tour(server) as eve:
            for code in (first, third):
                assert await eve.sees() == code
                await ada.resign(code)
            assert await eve.sees() == NOTHING


@pytest.mark.parametrize(("leaving", "told"), [(1, "Ada is away"), (2, "Both players are away")])
async def test_the_tour_leaves_a_game_that_stands_still_for_one_being_played(start_server, leaving, told):
    server = start_server()
    async with Client(server.url, name="Ada") as ada, Client(server.url) as bob:
        idle, _ = await begin(ada, bob, listed=True)
        async with tour(server) as eve, Client(server.url) as yan, Client(server.url) as zed:
            assert await eve.sees() == idle.game
            for player in (ada, bob)[:leaving]:
                await player.close()
            await eve.client.wait_until(lambda: eve.client.games[idle.game].online.count(False) == leaving)
            live, _ = await begin(yan, zed, listed=True)
            assert await eve.sees() == live.game
            assert eve.notices == [f"{told}, so on to another game."]
