"""Each game's log, who holds it, and the channel on which its holders tell each other of changes."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple, Protocol

from msgspec import Struct

from battleship_server.settings import MAX_TURN_SECONDS, SECOND
from battleship_server.store import keys, packing
from battleship_server.store.clock import Clock
from battleship_server.store.redis.pubsub import PubSub
from battleship_server.store.redis.router import Router
from battleship_server.store.redis.script import Script
from battleship_shared.protocol.views import Attendance

_APPEND = Script("append")
_REPLACE = Script("log_replace")
_HOLD = Script("hold")
_ATTEND = Script("attend")
_DEPARTURES_LIFE = MAX_TURN_SECONDS * SECOND
"""No `--claim-seconds` is longer."""


class Tail(Struct, frozen=True, gc=False):
    """How a log ended when it was last seen."""

    length: int = 0
    entry: bytes = b""


class Holders(NamedTuple):
    by_node: dict[str, Attendance]
    left_at: list[int]
    """When each seat last left a node; 0 if it never has, or that was long ago."""


class Listener(Protocol):
    """What the other nodes did to a game."""

    def on_entry(self, previous: bytes, entry: bytes) -> None: ...
    def on_unreplicated_entry(self) -> None: ...
    def on_attendance(self) -> None: ...
    def on_frame(self, frame: bytes) -> None: ...
    def on_subscribed(self) -> None: ...


class Logs:
    def __init__(self, router: Router, pubsub: PubSub, clock: Clock, node: str) -> None:
        self._router = router
        self._clock = clock
        self._pubsub = pubsub
        self._node = node.encode()

    def append(self, game: str, tail: Tail, entry: bytes, life: int = 0) -> Awaitable[int]:
        """Add the entry if the log still has that tail, else give 0. A `life`, in ms, renews the key's."""
        arguments = tail.length, tail.entry, entry, life, self._node
        return self._router.run_shared(_APPEND, (keys.log(game), keys.holders(game)), arguments)

    async def append_unannounced(self, game: str, tail: Tail, entry: bytes) -> bool:
        """The same for a caller that tells no sockets: this node's room, too, hears of it by the channel."""
        arguments = tail.length, tail.entry, entry, 0, b"-"
        return bool(await self._router.run_shared(_APPEND, (keys.log(game), keys.holders(game)), arguments))

    async def replace(self, game: str, old: list[bytes], new: list[bytes]) -> bool:
        """False if the log has changed since `old` was read."""
        return bool(await self._router.run(_REPLACE, [keys.log(game)], len(old), old[-1], *new))

    async def all_games(self) -> AsyncIterator[list[str]]:
        async for found in self._router.scan(keys.log("*")):
            yield list(map(keys.id_in, found))

    async def hold_search(self, life: int, *, done: bool = False) -> bool:
        """Be the one node that looks for games to pack. Once it is done, none does for that long."""
        value = b"done" if done else self._node
        return bool(await self._router.run(_HOLD, [keys.PACKING_SEARCH], self._node, value, life))

    async def is_packed(self, game: str) -> bool:
        return packing.is_packed(await self._router.call("LRANGE", keys.log(game), 0, 0))

    async def read(self, game: str, start: int = 0) -> list[bytes]:
        entries: list[bytes] = await self._router.call("LRANGE", keys.log(game), start, -1)
        return entries

    async def still_has(self, game: str, tail: Tail) -> bool:
        in_its_place = await self._router.call("LINDEX", keys.log(game), tail.length - 1) == tail.entry
        return in_its_place or await self.is_packed(game)

    async def expire(self, game: str, at: int) -> None:
        await self._router.call("PEXPIREAT", keys.log(game), at)
        await self._router.call("PEXPIREAT", keys.holders(game), at, "LT")

    async def attend(self, game: str, here: Attendance | None, life: int) -> Holders:
        """Record who follows the game on this node, or None to let go of it."""
        record = f"{here.online[0]:d}{here.online[1]:d}{here.watchers}" if here else ""
        used = keys.holders(game), keys.log(game), keys.departures(game)
        arguments = self._node, record, life, _DEPARTURES_LIFE, self._clock.now()
        records, left = await self._router.run(_ATTEND, used, *arguments)
        return Holders(_by_node(records), [int(time or 0) for time in left])

    async def holders(self, game: str) -> dict[str, Attendance]:
        return _by_node(await self._router.call("HGETALL", keys.holders(game)))

    async def relay(self, game: str, frame: bytes) -> None:
        """Pass a frame that is not stored to the game's other holders."""
        await self._router.call("SPUBLISH", keys.log(game), f"{self._node.decode()}\nframe\n{frame.decode()}")

    def listen(self, game: str, listener: Listener) -> Callable[[], None]:
        """Returns the function that stops listening."""

        def hear(message: bytes) -> None:
            node, kind, *parts = message.split(b"\n")
            if node == self._node:
                return
            if kind == b"entry" and self._router.barrier.replicas:
                # It was published as it was written, so only a read can show that replicas have it.
                listener.on_unreplicated_entry()
            elif kind == b"entry":
                listener.on_entry(*parts)
            elif kind == b"attendance":
                listener.on_attendance()
            elif kind == b"frame":
                listener.on_frame(*parts)

        self._pubsub.subscribe(keys.log(game), hear, listener.on_subscribed)
        return lambda: self._pubsub.unsubscribe(keys.log(game))


def _by_node(fields: list[bytes]) -> dict[str, Attendance]:
    return {
        node.decode(): Attendance((record[:1] == b"1", record[1:2] == b"1"), int(record[2:]))
        for node, record in zip(fields[::2], fields[1::2], strict=True)
    }
