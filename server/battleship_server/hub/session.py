"""One socket's conversation: each frame is decoded, carried out and answered, in order."""

import logging
from collections.abc import Callable

from battleship_server import metrics
from battleship_server.hub.client import Client
from battleship_server.hub.hub import Hub
from battleship_server.store.link import Unavailable
from battleship_shared import ErrorCode, Refusal
from battleship_shared.protocol import commands
from battleship_shared.protocol.codec import BadCommand, decode_command, encode
from battleship_shared.protocol.messages import Error

log = logging.getLogger(__name__)


class Session:
    def __init__(self, hub: Hub, send: Callable[[bytes], None]) -> None:
        self._hub = hub
        self._send = send
        self._client: Client | None = None

    async def receive(self, frame: str) -> None:
        try:
            command = decode_command(frame)
        except BadCommand as fault:
            self.refuse(fault, fault.ref, fault.game)
            return
        try:
            await self._carry_out(command)
        except Refusal as refusal:
            game = getattr(command, "game", None)
            self.refuse(refusal, command.ref, game)
            if isinstance(refusal, Unavailable) and self._client and game:
                self._client.lead_to(game.strip().upper())
        except Exception:
            log.exception("A %s command failed", type(command).__name__.lower())
            self.refuse(Unavailable(), command.ref, getattr(command, "game", None))

    def refuse(self, refusal: Refusal, ref: str | None = None, game: str | None = None) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        self._send(encode(Error(refusal.code, refusal.message, game, ref=ref)))

    def close(self) -> None:
        if self._client:
            self._hub.matchmaker.drop(self._client)
            self._client.close()

    async def _carry_out(self, command: commands.Command) -> None:
        if isinstance(command, commands.Hello):
            if self._client:
                raise Refusal(ErrorCode.BAD_MESSAGE, "This socket has said hello already.")
            self._client = await self._hub.reception.greet(command, self._send)
        elif self._client:
            await self._hub.handlers[type(command)](self._client, command)
        else:
            raise Refusal(ErrorCode.HELLO_FIRST, 'Start with {"type": "hello", "version": 1}.')
