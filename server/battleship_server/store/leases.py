"""Each node's proof of life, and Redis's clock."""

from typing import NamedTuple

from battleship_server.store import keys
from battleship_server.store.redis.router import Router
from battleship_server.store.redis.script import Script

_BEAT = Script("beat")


class Lease(NamedTuple):
    beat: int
    """When the node last reported."""
    steady_since: int
    """Since when it has reported with no gap and no trouble."""


class Leases:
    def __init__(self, router: Router, node: str) -> None:
        self._router = router
        self._node = node
        self._failures_reported = 0

    async def beat(self, longest_gap: int, memory: int) -> dict[str, Lease]:
        """Renew this node's lease, and return those of all nodes that reported within `memory`."""
        failures = self._router.failures
        troubled = failures != self._failures_reported
        rows = await self._router.run(_BEAT, [keys.NODES], self._node, int(troubled), longest_gap, memory)
        self._failures_reported = failures
        return {node.decode(): Lease(beat, steady_since) for node, beat, steady_since in rows}
