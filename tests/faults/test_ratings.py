"""A rated game counts exactly once, whatever is killed around its ending. A sleep here times a fault."""

import asyncio
import contextlib
from itertools import combinations, pairwise

import pytest
from redis.crc import key_slot

from tests.faults.load import rounds
from tests.server.conftest import guest, member, open_wire
from tests.support.accounts import begin_rated, rated_game
from tests.support.cluster import SLOTS, Cluster
from tests.support.proxy import Proxy
from tests.support.replication import hold_replicas_behind, is_primary, kill_primary
from tests.support.wire import eventually

__all__ = ["guest", "member", "open_wire"]
PLAYERS = 6


async def assert_each_counted_once(node, games):
    """The changes that a player's games show form one chain, which is all that their profile has."""
    snapshots = []
    for game in games:
        await eventually(
            lambda game=game: node.get(f"/api/games/{game}")[1].get("rating_changes"), timeout=60
        )
        snapshots.append(node.get(f"/api/games/{game}")[1])
    seats = [(each["players"][seat]["id"], each, seat) for each in snapshots for seat in (0, 1)]
    for player in {player for player, _, _ in seats}:
        own = [(each, seat) for who, each, seat in seats if who == player]
        changes = [each["rating_changes"][seat] for each, seat in own]
        wins = sum(each["outcome"]["winner"] == seat for each, seat in own)
        profile = await eventually(lambda player=player: _found(node, f"/api/players/{player}"))
        rating = profile["ratings"]["classic"]
        assert sorted((each["before"], each["after"]) for each in changes) == sorted(
            pairwise([1500, *rating["history"]])
        )
        assert rating["games"] == len(own)
        assert profile["against_players"] == {"wins": wins, "losses": len(own) - wins}


def _found(node, path):
    status, body = node.get(path)
    return status == 200 and body


@pytest.fixture
def end_many(member, guest, dice):
    async def end_many(node, other, fault, prepare=lambda: None):
        """Everybody plays everybody, all the games end at once, and the fault comes among the endings."""
        players = [await member(node) for _ in range(PLAYERS)]
        games = {(await begin_rated(*pair)).game: dice.choice(pair) for pair in combinations(players, 2)}
        prepare()
        for game, loser in games.items():
            await loser.send("resign", game=game)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(players[0].until("ended"), 1)
        await asyncio.sleep(dice.random() / 50)
        await fault()

        for game, loser in games.items():
            await eventually(other.is_ready)
            if not (await eventually(lambda game=game: _found(other, f"/api/games/{game}")))["outcome"]:
                await (await guest(other, token=loser.token)).send("resign", game=game)
        return list(games)

    return end_many


async def test_a_node_dies_after_each_write_that_follows_the_ending(start_redis, start_node, member):
    redis, games = start_redis(), []
    survivor = await start_node(redis_url=redis.url)
    players = [await member(survivor) for _ in range(2)]
    # Redis now has the scripts, so each write below is run when it is first sent.
    games.append((await rated_game(*players))[0].game)
    for last_write in (b'["ended"', b":pair:", b":statistics", b'["rated"'):
        async with Proxy(redis.port) as link:
            doomed = await start_node(redis_url=f"redis://127.0.0.1:{link.port}")
            table = await begin_rated(await member(doomed), await member(doomed))
            link.cut_after(last_write, once_seen=b'["ended"')
            await table.first.send("resign", game=table.game)
            await eventually(lambda link=link: not link.accepting)
            doomed.kill()
        games.append(table.game)
    await eventually(lambda: not redis.call("EXISTS", "battleship:{index}:unfinished"))
    await assert_each_counted_once(survivor, games)


@pytest.mark.parametrize("victim", ["node", "Redis"])
async def test_kill_9_among_many_endings(start_redis, start_node, end_many, victim):
    redis, games = start_redis(), []
    nodes = [await start_node(redis_url=redis.url) for _ in range(2)]
    process = redis if victim == "Redis" else nodes[0]

    async def restart():
        process.kill()
        await asyncio.to_thread(process.start)

    for _ in rounds(1, 10):
        await eventually(nodes[0].is_ready)
        games += await end_many(*nodes, restart)
    await eventually(lambda: not redis.call("EXISTS", "battleship:{index}:unfinished"))
    await assert_each_counted_once(nodes[1], games)


async def test_the_ratings_shard_fails_over_while_its_replica_is_behind(start, start_node, end_many):
    cluster, games = Cluster(start, replicas=1), []
    node = await start_node("--wait-replicas", 1, redis_url=cluster.url)
    shard = cluster.shards[key_slot(b"{ratings}") * len(cluster.shards) // SLOTS]

    for _ in rounds(1, 3):
        await eventually(node.is_ready)
        games += await end_many(
            node,
            node,
            fault=lambda: asyncio.to_thread(kill_primary, cluster, shard),
            prepare=lambda: hold_replicas_behind(next(filter(is_primary, shard))),
        )
    await eventually(
        lambda: not any(each.call("KEYS", "*:unfinished") for each in cluster.primaries), timeout=60
    )
    await assert_each_counted_once(node, games)
