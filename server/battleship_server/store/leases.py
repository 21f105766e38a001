"""Each node's proof of life, Redis's clock, and the stored format that the nodes agree on."""

from typing import NamedTuple

from battleship_server.store import keys
from battleship_server.store.redis.router import Router
from battleship_server.store.redis.script import Script
from battleship_shared.record.entries import FORMAT

_BEAT = Script("beat")
_RAISE_FORMAT = Script("format_raise")


class Lease(NamedTuple):
    beat: int
    """When the node last reported."""
    steady_since: int
    """Since when it has reported with no gap and no trouble."""
    format: int = 1
    """The latest stored format that it reads."""
    headcount: bytes = b""


class Leases:
    def __init__(self, router: Router, node: str) -> None:
        self._router = router
        self._node = node
        self._failures_reported = 0

    async def beat(self, longest_gap: int, memory: int, headcount: bytes) -> dict[str, Lease]:
        """Renew this node's lease, and return those of all nodes that reported within `memory`."""
        failures = self._router.failures
        troubled = failures != self._failures_reported
        rows = await self._router.run(
            _BEAT,
            [keys.NODES],
            self._node,
            int(troubled),
            longest_gap,
            memory,
            b"%d %s" % (FORMAT, headcount),
        )
        self._failures_reported = failures
        return {node.decode(): _read(*lease.split()) for node, lease in rows}

    async def raise_format(self, at_least: int) -> int:
        """Returns the stored format, which is never lowered."""
        return int(await self._router.run(_RAISE_FORMAT, [keys.FORMAT], at_least))


def _read(beat: bytes, steady_since: bytes, format: bytes = b"1", headcount: bytes = b"", *_: bytes) -> Lease:
    return Lease(int(beat), int(steady_since), int(format), headcount)
