"""Guests who keep arriving, each to open an invite. What they were told of is looked for afterwards."""

import asyncio
import contextlib
import itertools

from websockets.exceptions import WebSocketException

from tests.support.wire import Wire


class Newcomers:
    """`async with Newcomers(nodes) as newcomers`, and then `await newcomers.lost()`."""

    def __init__(self, nodes, pause=0.05):
        self.tokens, self.games = [], []
        self._nodes, self._pause = nodes, pause

    async def __aenter__(self):
        self._arriving = asyncio.create_task(self._keep_arriving())
        return self

    async def __aexit__(self, *_):
        self._arriving.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self._arriving

    async def lost(self):
        """How many guests and how many games the server no longer knows."""
        node, guests = self._nodes[0], 0
        for token in self.tokens:
            async with _visit(node) as wire:
                answer = await _ask(wire, "hello", version=1, token=token)
            assert answer["type"] == "welcome" or answer["code"] == "bad_token", answer
            guests += answer["type"] == "error"
        statuses = [(await asyncio.to_thread(node.get, f"/api/games/{game}"))[0] for game in self.games]
        assert set(statuses) <= {200, 404}
        return guests, statuses.count(404)

    async def _keep_arriving(self):
        for node in itertools.cycle(self._nodes):
            await asyncio.sleep(self._pause)
            # A node may be dead or frozen.
            with contextlib.suppress(OSError, TimeoutError, WebSocketException):
                async with asyncio.timeout(4):
                    await self._arrive(node)

    async def _arrive(self, node):
        async with _visit(node) as wire:
            if token := (await _ask(wire, "hello", version=1)).get("token"):
                self.tokens.append(token)
                if (answer := await _ask(wire, "invite"))["type"] == "invited":
                    self.games.append(answer["game"])


@contextlib.asynccontextmanager
async def _visit(node):
    wire = await Wire.open(node)
    async with wire.socket:
        yield wire


async def _ask(wire, type, **fields):
    await wire.send(type, **fields)
    return await wire.receive()
