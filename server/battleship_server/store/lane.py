"""The connection that carries a node's commands to one Redis primary."""

import asyncio
import contextlib
import logging
from collections.abc import Sequence
from typing import Any

from redis.exceptions import ResponseError

from battleship_server.store.endpoint import FAILURES, TIMEOUT, Address, Endpoint, describe

log = logging.getLogger(__name__)

Words = Sequence[str | bytes | int]
_RETRY_SECONDS = 0.1


class Lane:
    """Commands that arrive while a batch is in flight go out together in the next, and share one fsync.

    Once a batch fails, commands fail at once until Redis is back, so that nothing piles up.
    """

    def __init__(self, endpoint: Endpoint, address: Address) -> None:
        self.down = False
        self._address = address
        self._connection = endpoint.connection(address)
        self._waiting: list[tuple[Words, asyncio.Future[Any]]] = []
        self._in_flight: list[tuple[Words, asyncio.Future[Any]]] = []
        self._wake = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def send(self, words: Words) -> asyncio.Future[Any]:
        """The future's result is Redis's reply, or an exception that stands in its place."""
        reply = self._loop.create_future()
        if self.down:
            reply.set_result(ConnectionError())
        else:
            self._waiting.append((words, reply))
            self._wake.set()
        return reply

    async def run(self) -> None:
        try:
            while True:
                await self._wake.wait()
                self._wake.clear()
                self._in_flight, self._waiting = self._waiting, []
                try:
                    await self._exchange()
                except FAILURES as fault:
                    log.warning("Lost Redis at %s: %s", self._address, describe(fault))
                    await self._fail()
                    await self._reconnect()
                    log.info("Redis at %s is back", self._address)
        finally:
            await self._fail()

    async def _exchange(self) -> None:
        if not self._in_flight:
            return
        connection = self._connection
        async with asyncio.timeout(TIMEOUT):
            await connection.send_packed_command(
                connection.pack_commands(words for words, _ in self._in_flight)
            )
            for _, reply in self._in_flight:
                try:
                    result = await connection.read_response()
                except ResponseError as refusal:
                    result = refusal.with_traceback(None)
                if not reply.done():
                    reply.set_result(result)
        self._in_flight = []

    async def _fail(self) -> None:
        self.down = True
        for _, reply in self._in_flight + self._waiting:
            if not reply.done():
                reply.set_result(ConnectionError())
        self._in_flight, self._waiting = [], []
        await self._connection.disconnect(nowait=True)

    async def _reconnect(self) -> None:
        while self.down:
            with contextlib.suppress(*FAILURES):
                async with asyncio.timeout(TIMEOUT):
                    await self._connection.send_command("PING")
                    await self._connection.read_response()
                self.down = False
                return
            await self._connection.disconnect(nowait=True)
            await asyncio.sleep(_RETRY_SECONDS)
