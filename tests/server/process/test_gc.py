"""Full collections are hours apart, so whatever a socket or a game leaves in a cycle is as good as leaked."""

import asyncio
import gc
import socket
from types import SimpleNamespace

from battleship_server.hub.hub import open_hub
from battleship_server.hub.rooms.room import Room
from battleship_server.hub.rooms.subscriber import Subscriber
from battleship_server.settings import Settings
from battleship_server.web.http_limits import Connection
from battleship_server.web.server import Server
from battleship_server.web.socket.frames import Frames
from battleship_shared.record.state import GameState
from tests.support.wire import Wire, eventually, match


def held(*kinds):
    return [type(each).__name__ for each in gc.get_objects() if issubclass(type(each), kinds)]


async def test_sockets_and_games_are_freed_without_the_collector(redis):
    listener, started = socket.create_server(("127.0.0.1", 0)), asyncio.Event()
    address = SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}")
    kinds = (Connection, Frames, Subscriber, Room, GameState)
    async with open_hub(redis.url, Settings()) as hub:
        server = Server(hub, lambda _: started.set())
        serving = asyncio.create_task(server.serve([listener]))
        await started.wait()
        gc.collect()
        gc.disable()
        try:
            before = held(*kinds)
            table = await match(*[await (await Wire.open(address)).hello() for _ in range(2)])
            await table.fire(table.first, "A1")
            assert await table.first.refused("fire", game=table.game, squares=["A2"]) == "not_your_turn"
            await table.resign(table.first)
            assert len(held(*kinds)) > len(before)
            await table.first.close()
            table.second.socket.transport.abort()
            await eventually(lambda: len(held(*kinds)) <= len(before), timeout=10)
        finally:
            gc.enable()
            server.should_exit = True
            await serving
