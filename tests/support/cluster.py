"""A real Redis Cluster on loopback."""

from tests.support.processes import RedisProcess, free_port, wait_until

SLOTS = 16384


class Cluster:
    def __init__(self, start, shards=3, replicas=False):
        """`start` is the fixture of that name."""
        self._start = start
        self.primaries = [self._node() for _ in range(shards)]
        self.replicas = [self._node() for _ in range(shards if replicas else 0)]
        self.nodes = self.primaries + self.replicas
        self.url = self.primaries[0].url
        for number, node in enumerate(self.primaries):
            node.call(
                "CLUSTER", "ADDSLOTSRANGE", number * SLOTS // shards, (number + 1) * SLOTS // shards - 1
            )
            node.call("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for node in self.nodes:
            for other in self.nodes:
                if node.port < other.port:
                    node.call("CLUSTER", "MEET", "127.0.0.1", other.port, other.bus_port)
        wait_until(lambda: all(map(self._knows_all, self.nodes)), "the cluster has formed")
        for primary, replica in zip(self.primaries, self.replicas, strict=False):
            replica.call("CLUSTER", "REPLICATE", primary.id)
        for replica in self.replicas:
            wait_until(lambda r=replica: r.call("INFO").get("master_link_status") == "up", "replicas follow")

    def move(self, slot, dice):
        """To another primary, a key at a time, so that for a while a game's keys are on two shards."""
        ranges = self.primaries[0].call("CLUSTER", "SLOTS")
        port = next(owner[1] for first, last, owner, *_ in ranges if first <= slot <= last)
        source = next(node for node in self.primaries if node.port == port)
        target = dice.choice([node for node in self.primaries if node is not source])
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 1):
            source.call("MIGRATE", "127.0.0.1", target.port, keys[0], 0, 5000)
        for node in dict.fromkeys([target, source, *self.primaries]):
            node.call("CLUSTER", "SETSLOT", slot, "NODE", target.id)

    def _node(self):
        bus_port = free_port()
        node = self._start(
            RedisProcess,
            *("--cluster-enabled", "yes", "--cluster-port", bus_port, "--cluster-node-timeout", 2000),
            *("--repl-diskless-sync-delay", 0),
        )
        node.bus_port, node.id = bus_port, node.call("CLUSTER", "MYID").decode()
        return node

    def _knows_all(self, node):
        members = node.call("CLUSTER", "NODES").decode()
        formed = all(other.id in members for other in self.nodes)
        return formed and b"cluster_state:ok" in node.call("CLUSTER", "INFO")
