"""A bot that watches one game after another."""

import asyncio
import random

from battleship_client import Client
from battleship_client.loadtest.actors.actor import Actor
from battleship_client.loadtest.checks.tracked_game import TrackedGame
from battleship_client.loadtest.checks.tracker import GameTracker

_GAMES_COMPARED = 16


class Spectator(Actor):
    def __init__(self, tracker: GameTracker, number: int, handshakes: asyncio.Semaphore) -> None:
        super().__init__(tracker, f"Onlooker {number + 1}", number, handshakes)

    async def find_game(self, client: Client) -> None:
        tracked_games = list(self.tracker.open.values())
        running = [tracked for tracked in tracked_games if not tracked.ended and self not in tracked.views]
        if not running:
            await self.tracker.opened.wait()
            return
        tracked = min(random.sample(running, min(len(running), _GAMES_COMPARED)), key=_spectator_count)
        tracked.pending_spectators += 1
        try:
            await client.watch(tracked.checker.game)
        finally:
            tracked.pending_spectators -= 1
        if tracked.checker.game not in self.tracked_games:
            # It had its verdict before the snapshot came.
            await client.unwatch(tracked.checker.game)


def _spectator_count(tracked: TrackedGame) -> int:
    return len(tracked.views) - len(tracked.seated) + tracked.pending_spectators
