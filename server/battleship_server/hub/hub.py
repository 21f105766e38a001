"""The parts of one node, put together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from msgspec.structs import replace

from battleship_server import metrics
from battleship_server.background import Background
from battleship_server.errors import StartupError
from battleship_server.hub.commands.in_game import InGameCommands
from battleship_server.hub.cpu_queue import CpuQueue
from battleship_server.hub.games.create import GameCreator
from battleship_server.hub.lobby.listings import Listings
from battleship_server.hub.lobby.matchmaker import Matchmaker
from battleship_server.hub.lobby.reviews import Reviews
from battleship_server.hub.node import Node
from battleship_server.hub.players.hello import SignIn
from battleship_server.hub.rooms.registry import RoomRegistry
from battleship_server.hub.rooms.subscriber import Subscriber
from battleship_server.hub.scheduler.auto_moves import AutoMoves
from battleship_server.hub.scheduler.sweep import Sweep
from battleship_server.hub.services import Services
from battleship_server.hub.sockets.limits import Limiter
from battleship_server.settings import Settings
from battleship_server.store.redis.router import Unavailable
from battleship_server.store.store import open_store
from battleship_shared.protocol import commands, messages


class Hub:
    def __init__(self, services: Services) -> None:
        self.services = services
        games, cpu = GameCreator(services), CpuQueue()
        self._rooms = rooms = RoomRegistry(services, games, AutoMoves(services, games, cpu))
        play = InGameCommands(services, rooms, games)
        self.limiter = Limiter(services.settings)
        self.listings = Listings(services, cpu)
        self.reviews = Reviews(self.listings, cpu)
        self.sign_in = SignIn(services, rooms, games)
        self.matchmaker = Matchmaker(services, games)
        self.handlers: dict[type, Callable[[Subscriber, Any], Awaitable[None]]] = {
            commands.Seek: self.matchmaker.seek,
            commands.Cancel: self.matchmaker.cancel,
            commands.Invite: play.invite,
            commands.Join: play.join,
            commands.Computer: play.computer,
            commands.Fire: play.fire,
            commands.Resign: play.resign,
            commands.Rematch: play.rematch,
            commands.Watch: play.watch,
            commands.Unwatch: play.unwatch,
            commands.Say: play.say,
            commands.History: self._history,
            commands.Ping: self._ping,
        }
        services.background.spawn(services.node.keep_beating())
        services.background.spawn(rooms.keep_ticking())
        services.background.spawn(Sweep(services, rooms, games).keep_sweeping())
        services.background.spawn(self.limiter.keep_pruning())
        services.background.spawn(self._keep_measuring())

    def measure(self) -> None:
        metrics.SOCKETS.set(self.limiter.sockets)
        metrics.GAMES.set(len(self._rooms))
        metrics.SEEKS.set(len(self.matchmaker))

    async def ready(self) -> bool:
        return not self.services.node.stopping and await self.services.store.answers()

    async def _keep_measuring(self) -> None:
        """A scrape reaches one worker. The others' figures are those of their last second."""
        while True:
            self.measure()
            await asyncio.sleep(1)

    async def _history(self, subscriber: Subscriber, command: commands.History) -> None:
        subscriber.send_message(
            replace(await self.listings.past(subscriber.player, command.cursor), ref=command.ref)
        )

    async def _ping(self, subscriber: Subscriber, command: commands.Ping) -> None:
        subscriber.send_message(messages.Pong(self.services.node.now(), ref=command.ref))


@asynccontextmanager
async def open_hub(redis_url: str, settings: Settings) -> AsyncIterator[Hub]:
    async with open_store(redis_url, settings.retention) as store:
        node, background = Node(store), Background()
        try:
            await node.beat()
        except Unavailable:
            raise StartupError("Redis answers, but does not let this server run scripts and write.") from None
        try:
            yield Hub(Services(settings, store, node, background))
        finally:
            await background.close()
