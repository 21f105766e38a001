"""A bot that watches one game after another."""

import asyncio
import random

from battleship_client import Client
from battleship_client.loadtest.actors.actor import Guest
from battleship_client.loadtest.checks.tracked_game import Table
from battleship_client.loadtest.checks.tracker import Referee

_GAMES_COMPARED = 16


class Spectator(Guest):
    def __init__(self, referee: Referee, number: int, door: asyncio.Semaphore) -> None:
        super().__init__(referee, f"Onlooker {number + 1}", number, door)

    async def find_game(self, client: Client) -> None:
        tables = list(self.referee.open.values())
        running = [table for table in tables if not table.ended and self not in table.views]
        if not running:
            await self.referee.opened.wait()
            return
        table = min(random.sample(running, min(len(running), _GAMES_COMPARED)), key=_crowd)
        table.heading_here += 1
        try:
            await client.watch(table.case.game)
        finally:
            table.heading_here -= 1
        if table.case.game not in self.tables:
            # It had its verdict before the snapshot came.
            await client.unwatch(table.case.game)


def _crowd(table: Table) -> int:
    return len(table.views) - len(table.seated) + table.heading_here
