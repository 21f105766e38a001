"""A real Redis Cluster on loopback."""

from redis.crc import key_slot
from redis.exceptions import BusyLoadingError

from tests.support.processes import RedisProcess, free_port, wait_until
from tests.support.replication import QUICK_SYNC, is_primary, replicas_online

SLOTS = 16384


class Cluster:
    def __init__(self, start, shards=3, replicas=0, flags=()):
        """`start` is the fixture of that name."""
        self._start, self._flags = start, flags
        self.shards = [[self._node() for _ in range(1 + replicas)] for _ in range(shards)]
        self.nodes = [node for shard in self.shards for node in shard]
        self.primaries = [shard[0] for shard in self.shards]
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
        for primary, *followers in self.shards:
            for replica in followers:
                replica.call("CLUSTER", "REPLICATE", primary.id)
        for shard in self.shards:
            self.settle(shard)

    def settle(self, shard):
        """Wait until the shard has all its replicas, and every node knows it."""

        def settled():
            # Asked each time: a primary that was frozen may be deposed while we wait.
            primaries = list(filter(is_primary, shard))
            if len(primaries) != 1 or replicas_online(primaries[0]) != len(shard) - 1:
                return False
            try:
                views = [node.call("CLUSTER", "NODES").decode() for node in self.nodes]
            except BusyLoadingError:
                return False
            following = f"slave {primaries[0].id}"
            return all(view.count(following) == len(shard) - 1 and "fail" not in view for view in views)

        wait_until(settled, "every node knows the shard's roles", timeout=60)
        self.primaries = [next(filter(is_primary, each)) for each in self.shards]

    def bring_back(self, dead, _heir):
        dead.start()

    def busy_slot(self, dice):
        """Of a game in play, or one time in four of a key that all games depend on."""
        games = [key for node in self.primaries for key in node.call("KEYS", "*:holders")]
        probes = [key for node in self.primaries for key in node.call("KEYS", "battleship:probe:*")]
        shared = [b"{match}", b"{index}", b"battleship:nodes", *probes]
        return key_slot(dice.choice(sorted(games if games and dice.randrange(4) else shared)))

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
        wait_until(self._epochs_agree, "every primary has heard of the move")

    def _epochs_agree(self):
        """A move made before they do can lose to older news, and leave a slot that no primary serves."""

        def epochs(node):
            rows = (line.split() for line in node.call("CLUSTER", "NODES").splitlines())
            return {row[0]: row[6] for row in rows if b"master" in row[2]}

        first, *others = map(epochs, self.primaries)
        return len(set(first.values())) == len(first) and all(each == first for each in others)

    def _node(self):
        bus_port = free_port()
        node = self._start(
            RedisProcess,
            *("--cluster-enabled", "yes", "--cluster-port", bus_port, "--cluster-node-timeout", 2000),
            *QUICK_SYNC,
            *self._flags,
        )
        node.bus_port, node.id = bus_port, node.call("CLUSTER", "MYID").decode()
        return node

    def _knows_all(self, node):
        members = node.call("CLUSTER", "NODES").decode()
        formed = all(other.id in members for other in self.nodes)
        return formed and b"cluster_state:ok" in node.call("CLUSTER", "INFO")
