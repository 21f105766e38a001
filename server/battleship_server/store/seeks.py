"""The matchmaking queues. They share one hash slot, so that pairing two seeks is a single step."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from battleship_server.store import keys
from battleship_server.store.redis.pubsub import PubSub
from battleship_server.store.redis.router import Router
from battleship_server.store.redis.script import Script

LEASE = 6_000
"""How many milliseconds a seek lasts unless its node renews it."""
MEMORY = 600_000
"""How long a `seek_id` still leads to the game that came of it."""

_KEYS = (keys.SEEKS, keys.QUEUE, keys.LEASES)
_SEEK = Script("seeks", "seeks_pair")
_WITHDRAW = Script("seeks", "seeks_withdraw")
_SETTLE = Script("seeks", "seeks_settle")


@dataclass(frozen=True, slots=True)
class Ticket:
    player: str
    seek_id: str
    socket: str
    ruleset: str
    pool: str
    kind: str
    """`human` or `bot`."""
    wants: str
    draft: bytes
    """A game's opening with this player's side alone."""

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.player, self.seek_id.encode().hex(), self.socket

    def queue(self, kind: str, wants: str) -> str:
        return f"{self.ruleset}|{self.pool.encode().hex()}|{kind}|{wants}|"


class Status(Enum):
    WAITING = b"waiting"
    CANCELLED = b"cancelled"
    BUSY = b"busy"
    """The player has another seek."""


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two seeks whose game may not exist yet. Either side's node can create it from the drafts."""

    drafts: tuple[bytes, bytes]


@dataclass(frozen=True, slots=True)
class Settled:
    game: str


Outcome = Status | Pairing | Settled


class Seeks:
    def __init__(self, router: Router, pubsub: PubSub, node: str) -> None:
        self._router = router
        self._pubsub = pubsub
        self._channel = keys.pairings(node)

    def listen(self, on_paired: Callable[[str], None]) -> None:
        """Hear each player whose seek on this node has its game. Renewing finds any that is missed."""
        self._pubsub.subscribe(self._channel, lambda player: on_paired(player.decode()), lambda: None)

    async def seek(self, ticket: Ticket, *, renewal: bool) -> Outcome:
        """Pair the seek with the one that has waited longest, or have it wait."""
        kinds = ("human", "bot") if ticket.wants == "anyone" else (ticket.wants,)
        suitable = [ticket.queue(kind, wants) for kind in kinds for wants in (ticket.kind, "anyone")]
        own = ticket.queue(ticket.kind, ticket.wants)
        return await self._run(_SEEK, ticket, int(renewal), self._channel, ticket.draft, own, *suitable)

    async def withdraw(self, ticket: Ticket, *, for_good: bool) -> Outcome:
        """End a seek unless it is paired. Only `for_good` also ends it for a socket that took it over."""
        return await self._run(_WITHDRAW, ticket, int(for_good))

    async def settle(self, ticket: Ticket, game: str) -> None:
        """The pairing's game exists: keep just its code, and tell the other side's node."""
        await self._run(_SETTLE, ticket, game)

    async def _run(self, script: Script, ticket: Ticket, *arguments: str | bytes | int) -> Outcome:
        reply: list[Any] = await self._router.run(script, _KEYS, LEASE, MEMORY, *ticket.identity, *arguments)
        if reply[0] == b"paired":
            return Pairing((reply[1], reply[2]))
        return Settled(reply[1].decode()) if reply[0] == b"settled" else Status(reply[0])
