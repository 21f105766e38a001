"""Which Redis primary holds a key: the only one, or one shard of a cluster."""

import contextlib
from collections.abc import Container

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from battleship_server.store.redis.endpoint import FAILURES, Address, Endpoint


class Topology:
    def __init__(self, endpoint: Endpoint, clustered: bool) -> None:
        self.clustered = clustered
        self.primaries = {endpoint.address}
        self.in_doubt = False
        """Set by whoever gets an answer that suggests the map is out of date."""
        self._endpoint = endpoint
        self._members = [endpoint.address]
        self._slots = [endpoint.address] * REDIS_CLUSTER_HASH_SLOTS

    def primary_of(self, key: str) -> Address:
        return self._slots[key_slot(key.encode())] if self.clustered else self._endpoint.address

    def moved(self, slot: int, address: Address) -> None:
        self._slots[slot] = address
        self.primaries.add(address)
        self.in_doubt = True

    async def refresh(self, silent: Container[Address] = ()) -> None:
        """Learn the map from any member that answers, trying those known to be silent last."""
        self.in_doubt = False
        for member in sorted(self._members, key=lambda member: member in silent):
            with contextlib.suppress(*FAILURES):
                members = {self._endpoint.address}
                for first, last, *nodes in await self._endpoint.ask(member, "CLUSTER", "SLOTS"):
                    # A node that does not know its own address leaves the host empty.
                    addresses = [
                        Address(host.decode() if host else member.host, port) for host, port, *_ in nodes
                    ]
                    self._slots[first : last + 1] = addresses[:1] * (last + 1 - first)
                    members.update(addresses)
                self.primaries = set(self._slots)
                self._members = [member, *members - {member}]
                return
