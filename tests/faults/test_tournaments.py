"""32 bots finish a tournament while nodes and Redis are killed. A sleep here times a fault."""

import asyncio
import contextlib
import itertools
from collections import Counter

import msgspec
import pytest

from battleship_client import Client
from battleship_client.bots.loading import load_bot
from battleship_client.bots.online import play_tournament
from battleship_shared.record.record import Record
from battleship_shared.record.verify import verify
from tests.faults.load import rounds
from tests.support.wire import eventually

BOTS = 32


def all_results(node, code):
    results, cursor = [], ""
    while cursor is not None:
        page = node.get(f"/api/tournaments/{code}/games?cursor={cursor}")[1]
        results, cursor = results + page["games"], page["next"]
    return results


@pytest.mark.parametrize(("format", "games_per_match"), [("round_robin", 1), ("knockout", 5)])
async def test_the_standings_equal_a_count_of_the_records(
    format, games_per_match, start_redis, start_node, dice
):
    redis = start_redis()
    nodes = [await start_node(redis_url=redis.url) for _ in range(2)]
    async with contextlib.AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(Client(nodes[n % 2].url, name=f"Bot {n}", bot=True))
            for n in range(BOTS)
        ]
        made = await clients[0].create_tournament(
            "Faults", format, rules="salvo", games_per_match=games_per_match, no_show_seconds=10
        )
        for client in clients:
            await client.enter(made)
        await clients[0].start_tournament(made)
        ended = {}
        think = 0.05 if format == "knockout" else 0
        playing = asyncio.gather(
            *(
                play_tournament(
                    client,
                    load_bot("medium"),
                    made,
                    think=think,
                    on_end=lambda game: ended.update({game.game: game}),
                )
                for client in clients
            )
        )
        kills = 0
        async with asyncio.timeout(900):
            for victim, _ in zip(itertools.cycle([nodes[0], redis, nodes[1]]), rounds(3, 1000)):
                if (await asyncio.wait([playing], timeout=1.5 + 2 * dice.random()))[0]:
                    break
                victim.kill()
                kills += 1
                await asyncio.to_thread(victim.start)
            await playing

    for node in nodes:
        await eventually(node.is_ready)
    view, results = (
        nodes[0].get(f"/api/tournaments/{made.tournament}")[1],
        all_results(nodes[1], made.tournament),
    )
    assert kills >= 3
    assert sorted(result["game"] or result["reason"] for result in results) == sorted(ended)
    wins, losses, pairs = Counter(), Counter(), set()
    for game in ended:
        record = msgspec.convert(nodes[0].get(f"/api/games/{game}/record")[1], Record)
        assert (record.outcome.reason, verify(record)) == ("sunk", [])
        wins[record.players[record.outcome.winner].id] += 1
        losses[record.players[1 - record.outcome.winner].id] += 1
        pairs.add(frozenset(record.players))
    assert {row["player"]["id"]: (row["wins"], row["losses"]) for row in view["standings"]} == {
        client.player.id: (wins[client.player.id], losses[client.player.id]) for client in clients
    }
    assert len(pairs) == (BOTS * (BOTS - 1) // 2 if format == "round_robin" else BOTS - 1)
    assert view["status"] == "finished"
    assert view["winners"]
    print(f"{format}: {len(ended)} games, {kills} kills")
