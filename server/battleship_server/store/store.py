"""One node's way to all that Redis holds."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from battleship_server.background import Background
from battleship_server.settings import Retention
from battleship_server.store.guests import Guests
from battleship_server.store.indexes import Indexes
from battleship_server.store.leases import Leases
from battleship_server.store.logs import Logs
from battleship_server.store.redis.endpoint import Endpoint
from battleship_server.store.redis.pubsub import Channels
from battleship_server.store.redis.router import Link
from battleship_server.store.seeks import Seeks
from battleship_server.store.startup_checks import inspect


class Store:
    def __init__(self, link: Link, channels: Channels, retention: Retention) -> None:
        self.node = secrets.token_hex(6)
        """This node's name, new at every start."""
        self.guests = Guests(link, retention.guests)
        self.indexes = Indexes(link)
        self.leases = Leases(link, self.node)
        self.logs = Logs(link, channels, self.node)
        self.seeks = Seeks(link, channels, self.node)
        self.answers = link.all_answer


@asynccontextmanager
async def open_store(url: str, retention: Retention) -> AsyncIterator[Store]:
    endpoint = Endpoint(url)
    topology = await inspect(endpoint)
    background = Background()
    try:
        yield Store(Link(endpoint, topology, background), Channels(endpoint, topology, background), retention)
    finally:
        await background.close()
