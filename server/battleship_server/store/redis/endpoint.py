"""Where a Redis is, and how to open a connection to it."""

import asyncio
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redis.asyncio.connection import AbstractConnection, Connection, parse_url
from redis.exceptions import RedisError

from battleship_server.errors import StartupError

TIMEOUT = 2.5
"""How many seconds Redis may take to answer. Clients are promised `unavailable` within three."""
FAILURES = (RedisError, OSError, TimeoutError)


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host


class Endpoint:
    """A Redis URL. Its credentials and TLS options also serve for the other nodes of a cluster."""

    def __init__(self, url: str) -> None:
        try:
            self._options: dict[str, Any] = dict(parse_url(url))
            urlsplit(url).port  # noqa: B018 - reading it is what checks it
            self._class = self._options.pop("connection_class", Connection)
            path = self._options.get("path")
            host, port = self._options.get("host", "localhost"), self._options.get("port", 6379)
            self.address = Address(path, 0) if path else Address(host, port)
            self.connection(self.address)
        except (ValueError, TypeError, RedisError) as fault:
            raise StartupError(f"The Redis URL is not valid: {fault}") from None

    def connection(self, address: Address) -> AbstractConnection:
        """A bare connection, which neither retries nor times out by itself."""
        place = {"host": address.host, "port": address.port} if address.port else {}
        options = self._options | place | {"protocol": 2, "socket_timeout": None, "health_check_interval": 0}
        connection: AbstractConnection = self._class(**options)
        return connection

    async def ask(self, address: Address, *words: str) -> Any:
        """Run one command on a connection of its own."""
        connection = self.connection(address)
        try:
            async with asyncio.timeout(TIMEOUT):
                await connection.send_command(*words)
                return await connection.read_response()
        finally:
            await connection.disconnect(nowait=True)


def describe(fault: BaseException) -> str:
    return str(fault).rstrip(".") or f"no answer in {TIMEOUT} s"
