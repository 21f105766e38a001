"""`--wait-replicas`: no reply is passed on until replicas have all that the primary had when it gave it."""

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import AskError, RedisError

from battleship_server.store.redis.endpoint import Words
from battleship_server.store.redis.script import Script
from battleship_server.store.redis.topology import Topology
from battleship_server.store.redis.url import Address

PROBE = Script("probe")
_WAIT_MILLISECONDS = 1000
_TRIES = 3


class TooFewReplicas(RedisError):
    pass


class ReplicaBarrier:
    """Follows each batch, reads too: they may have seen another node's write that is not replicated yet."""

    def __init__(self, topology: Topology) -> None:
        self.replicas = 0
        self._topology = topology

    def commands(self, primary: Address, *, again: bool = False) -> list[Words]:
        """WAIT is sure to cover only the connection's own writes, so one goes before it."""
        key = self._topology.probe_key(primary, another=again)
        return [("EVAL", PROBE.source, 1, key), ("WAIT", self.replicas, _WAIT_MILLISECONDS)]

    async def confirm(self, connection: AbstractConnection, primary: Address) -> None:
        """Read the replies to `commands`, and raise unless enough replicas answered."""
        for tries_left in reversed(range(_TRIES)):
            try:
                await connection.read_response()
                break
            except AskError:
                # The probe's slot is moving, or has moved.
                self._topology.in_doubt = True
                if not tries_left:
                    raise
                await connection.read_response()
                again = self.commands(primary, again=True)
                await connection.send_packed_command(connection.pack_commands(again))
        answered = await connection.read_response()
        if answered < self.replicas:
            raise TooFewReplicas(
                f"{answered} of its replicas kept up, and --wait-replicas asks for {self.replicas}"
            )
