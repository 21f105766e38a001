"""One socket's conversation: each frame is decoded, carried out and answered, in order."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext

from battleship_server import metrics
from battleship_server.hub.hub import Hub
from battleship_server.hub.rooms.subscriber import Client
from battleship_server.hub.sockets.limits import Visitors
from battleship_server.hub.token_bucket import Allowance
from battleship_server.store.redis.router import Unavailable
from battleship_shared import ErrorCode, Refusal
from battleship_shared.protocol import commands
from battleship_shared.protocol.codec import BadCommand, check_nesting, decode_command, encode
from battleship_shared.protocol.messages import Error

log = logging.getLogger(__name__)

_BURST_SECONDS = 4
_FLOOD_SECONDS = 20
"""A socket that gets this many seconds' worth of messages beyond its limit is not listening to refusals."""
_EARNED_BY_A_MOVE = 0.25
"""So that a bot is never held up between games, however quickly it plays them."""
_MOVES = (commands.Fire, commands.Resign)
_NEW_GAMES = (commands.Seek, commands.Invite, commands.Computer, commands.Rematch)


class Flood(Exception):
    """The socket is to be closed for good."""


class Session:
    def __init__(self, hub: Hub, send: Callable[[bytes], None], visitors: Visitors | None) -> None:
        self.client: Client | None = None
        self._hub = hub
        self._send = send
        self._visitors = visitors
        self._limits = hub.services.settings.limits
        rate = self._limits.max_messages_per_second
        self._messages = Allowance(rate, rate * _BURST_SECONDS)
        self._excess = Allowance(rate, rate * _FLOOD_SECONDS)

    async def receive(self, frame: str | None) -> None:
        """None stands for a binary frame."""
        try:
            if frame is None:
                raise BadCommand(ErrorCode.BAD_MESSAGE, "Send JSON in text frames, not binary ones.")
            check_nesting(frame, self._limits.max_nesting)
            command = decode_command(frame)
        except BadCommand as fault:
            self._within_the_rate()
            self.refuse(fault, fault.ref, fault.game)
            return
        # A move counts against the rate only if it turns out to be illegal.
        is_move = isinstance(command, _MOVES)
        allowed = is_move or self._within_the_rate()
        try:
            if not allowed:
                raise Refusal(ErrorCode.RATE_LIMITED, "You are sending too fast: that command was not run.")
            await self._carry_out(command)
            if isinstance(command, commands.Fire):
                self._messages.earn(_EARNED_BY_A_MOVE)
        except Refusal as refusal:
            game = getattr(command, "game", None)
            self.refuse(refusal, command.ref, game)
            blameless = False
            if isinstance(refusal, Unavailable) and self.client and game:
                game = game.strip().upper()
                self.client.lead_back_to(game)
                blameless = game in self.client.following
            if is_move and not blameless:
                self._within_the_rate()
        except Exception:
            log.exception("A %s command failed", type(command).__name__.lower())
            self.refuse(Unavailable(), command.ref, getattr(command, "game", None))

    def refuse(self, refusal: Refusal, ref: str | None = None, game: str | None = None) -> None:
        self._send(refusal_frame(refusal, ref, game))

    def close(self) -> None:
        if self.client:
            self._hub.matchmaker.drop(self.client)
            self.client.close()

    def _within_the_rate(self) -> bool:
        if self._messages.take():
            return True
        if not self._excess.take():
            raise Flood
        return False

    def _carry_out(self, command: commands.Command) -> Awaitable[None]:
        if isinstance(command, commands.Hello):
            return self._greet(command)
        if self.client is None:
            raise Refusal(ErrorCode.HELLO_FIRST, 'Start with {"type": "hello", "version": 1}.')
        if self._visitors and isinstance(command, commands.History):
            self._visitors.count_request(1)
        if self._visitors and isinstance(command, _NEW_GAMES):
            return self._start_a_game(self._visitors, self.client, command)
        return self._hub.handlers[type(command)](self.client, command)

    async def _greet(self, hello: commands.Hello) -> None:
        if self.client:
            raise Refusal(ErrorCode.BAD_MESSAGE, "This socket has said hello already.")
        with self._visitors.new_guest() if self._visitors and hello.token is None else nullcontext():
            self.client = await self._hub.reception.greet(hello, self._send)

    async def _start_a_game(self, visitors: Visitors, client: Client, command: commands.Command) -> None:
        with visitors.new_game():
            await self._hub.handlers[type(command)](client, command)


def refusal_frame(refusal: Refusal, ref: str | None = None, game: str | None = None) -> bytes:
    metrics.REFUSALS.labels(refusal.code).inc()
    return encode(Error(refusal.code, refusal.message, game, ref=ref))
