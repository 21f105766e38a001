"""A proxy on loopback that understands the protocol, and corrupts it on request."""

import asyncio
import contextlib
import json

from websockets.asyncio.client import connect
from websockets.asyncio.server import broadcast, serve
from websockets.exceptions import ConnectionClosed


class Link:
    """One client's socket through the proxy."""

    def __init__(self, client):
        self.client = client
        self.seat = None
        self.watching = False

    def tell(self, message):
        broadcast([self.client], json.dumps(message))


class TamperingProxy:
    """`up` and `down` take a link and a message, and give the messages to pass on instead, or None."""

    def __init__(self, server):
        self.up = self.down = lambda link, message: None
        self.http = lambda status, body: None
        self.fleets = {}
        """By game and seat."""
        self.links = set()
        self.refusing = False
        self.flowing = asyncio.Event()
        self.flowing.set()
        self._server = server

    async def __aenter__(self):
        self._listener = await serve(self._relay, "127.0.0.1", 0, process_request=self._answer)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.flowing.set()
        self.cut()
        self._listener.close()
        await self._listener.wait_closed()

    def cut(self):
        for link in self.links:
            link.client.transport.abort()

    async def _answer(self, connection, request):
        if self.refusing:
            return connection.respond(502, "")
        if request.path == "/ws":
            return None
        status, body = await asyncio.to_thread(self._server.get, request.path)
        status, body = self.http(status, body) or (status, body)
        return connection.respond(status, json.dumps(body))

    async def _relay(self, client):
        link = Link(client)
        self.links.add(link)
        async with connect(self._server.ws_url, proxy=None, close_timeout=0) as server:
            await asyncio.gather(
                self._pump(client, server, lambda message: self.up(link, message)),
                self._pump(server, client, lambda message: self._going_down(link, message)),
            )
        self.links.discard(link)

    def _going_down(self, link, message):
        if message["type"] == "snapshot":
            link.seat, link.watching = message["seat"], message["seat"] is None
            self.fleets[message["game"], link.seat] = message["fleet"]
        return self.down(link, message)

    async def _pump(self, source, sink, tamper):
        with contextlib.suppress(ConnectionClosed):
            async for frame in source:
                await self.flowing.wait()
                instead = tamper(json.loads(frame))
                for each in [frame] if instead is None else map(json.dumps, instead):
                    await sink.send(each)
        sink.transport.abort()
