import asyncio
import collections

import pytest

from tests.support.accounts import give_rating
from tests.support.wire import FLEET, Table, eventually, match, metric, new_pool


async def is_left_waiting(wire):
    """`cancelled` promises that no game has come of the seek."""
    return await wire.ask("cancel", "cancelled")


async def test_matched_players_get_their_own_seat_and_fleet_and_a_clock(ada, bo):
    pool = new_pool()
    await ada.ask("seek", "seeking", pool=pool, fleet=FLEET, seek_id="mine")
    await bo.ask("seek", "seeking", pool=pool)
    hers, his = await ada.expect("snapshot", seek_id="mine", fleet=FLEET), await bo.expect("snapshot")
    assert (hers["game"], hers["turn"]) == (his["game"], his["turn"])
    assert [hers["players"][each["seat"]]["name"] for each in (hers, his)] == ["Ada", "Bo"]
    assert hers["turn_seconds"] == 30
    assert hers["deadline"] >= ada.welcome["now"] + 29_900


@pytest.mark.parametrize(
    ("one", "other", "paired"),
    [
        ({}, {"ruleset": "salvo"}, False),
        ({}, {"pool": "another|classic"}, False),
        ({}, {"bot": True}, False),
        ({"opponent": "bot"}, {}, False),
        ({"opponent": "bot"}, {"bot": True, "opponent": "bot"}, False),
        ({"opponent": "bot"}, {"bot": True}, True),
        ({"opponent": "anyone"}, {}, True),
        ({"bot": True, "opponent": "human"}, {"opponent": "anyone"}, True),
        ({"bot": True}, {"bot": True}, True),
    ],
)
async def test_seeks_pair_only_if_rules_and_pool_are_equal_and_each_accepts_the_other(
    guest, server, one, other, paired
):
    pool, wires = new_pool(), []
    for seek in (one, other):
        wires.append(await guest(server, bot=seek.get("bot", False)))
        await wires[-1].ask("seek", "seeking", **{"pool": pool} | seek)
    for wire in wires:
        assert await (wire.expect("snapshot") if paired else is_left_waiting(wire))


async def test_the_seek_that_has_waited_longest_is_paired_first(guest, ada, server):
    pool, bots = new_pool(), [await guest(server, bot=True) for _ in range(2)]
    for bot in bots:
        await bot.ask("seek", "seeking", pool=pool, opponent="human")
    await ada.ask("seek", "seeking", pool=pool, opponent="anyone")
    await bots[0].expect("snapshot")
    assert await is_left_waiting(bots[1])


@pytest.mark.parametrize(("waited_seconds", "chosen"), [(0, 1), (30, 0)])
async def test_the_nearest_rating_is_preferred_until_another_seek_has_waited_half_a_minute(
    member, server, redis, waited_seconds, chosen
):
    pool, ada, bots = new_pool(), await member(server), [await member(server, bot=True) for _ in range(3)]
    for wire, rating in zip([ada, *bots], (1800, 1200, 1750, 1900), strict=True):
        give_rating(redis, wire, rating)
    for bot in bots:
        await bot.ask("seek", "seeking", pool=pool, opponent="human")
    backdate = """local seek = cmsgpack.unpack(redis.call('HGET', KEYS[1], ARGV[1]))
        seek.arrival = string.format('%d', seek.arrival - ARGV[2] * 1e6)
        redis.call('HSET', KEYS[1], ARGV[1], cmsgpack.pack(seek))"""
    redis.call("EVAL", backdate, 1, "battleship:{match}:seeks", bots[0].id, waited_seconds)
    await ada.ask("seek", "seeking", pool=pool, opponent="bot")
    assert (await ada.expect("snapshot"))["players"][0]["id"] == bots[chosen].id


async def test_two_people_are_paired_at_once_however_far_apart_their_ratings(member, server, redis):
    pool, wires = new_pool(), [await member(server) for _ in range(2)]
    for wire, rating in zip(wires, (600, 2600), strict=True):
        give_rating(redis, wire, rating)
        await wire.ask("seek", "seeking", pool=pool)
    assert redis.call("HMGET", "battleship:{match}:seeks", *(wire.id for wire in wires)) == [None, None]
    await Table.of(*wires)


async def test_a_bad_seek_is_refused_and_leaves_no_seek(ada):
    overlapping = [*FLEET[:4], FLEET[4] | {"origin": "A1"}]
    assert await ada.refused("seek", ruleset="chess") == "bad_ruleset"
    for fleet in ([], FLEET[:4], overlapping, [*FLEET[:4], FLEET[4] | {"origin": "K1"}], "A1"):
        assert await ada.refused("seek", fleet=fleet) == "bad_fleet"
    assert await ada.refused("seek", ruleset="russian", fleet=FLEET) == "bad_fleet"
    assert await ada.refused("cancel") == "not_seeking"


async def test_a_player_is_never_paired_with_themselves(guest, ada, server, other_server):
    pool = new_pool()
    await ada.ask("seek", "seeking", pool=pool)
    assert await ada.refused("seek", pool=pool) == "already_seeking"
    for node in (server, other_server):
        assert await (await guest(node, token=ada.token)).refused("seek", pool=pool) == "already_seeking"
    assert await is_left_waiting(ada)


async def test_a_seek_ends_with_its_socket(guest, ada, bo, server, redis):
    pool, player = new_pool(), ada.welcome["player"]["id"]
    await ada.ask("seek", "seeking", pool=pool)
    assert redis.call("HEXISTS", "battleship:{match}:seeks", player)
    await ada.close()
    await eventually(lambda: not redis.call("HEXISTS", "battleship:{match}:seeks", player), timeout=4)
    await bo.ask("seek", "seeking", pool=pool)
    assert await is_left_waiting(bo)


async def test_repeating_a_seek_id_takes_the_seek_over(guest, ada, bo, other_server):
    pool = new_pool()
    await ada.ask("seek", "seeking", pool=pool, seek_id="s")
    again = await guest(other_server, token=ada.token)
    await again.ask("seek", "seeking", pool=pool, seek_id="s")
    await ada.close()
    await bo.ask("seek", "seeking", pool=pool)
    await again.expect("snapshot", seek_id="s", game=(await bo.expect("snapshot"))["game"])


async def test_repeating_a_seek_id_returns_the_game_that_came_of_it_even_once_it_is_over(
    guest, ada, bo, server
):
    table = await match(ada, bo, seek_id="s")
    await table.resign(bo)
    again = await guest(server, token=ada.token)
    await again.ask("seek", "seeking", pool=new_pool(), seek_id="s")
    assert (await again.expect("snapshot", game=table.game))["outcome"]["reason"] == "resigned"


async def test_a_seek_whose_game_redis_has_lost_is_cancelled_and_not_left_waiting(
    guest, ada, bo, server, redis
):
    table = await match(ada, bo, seek_id="s")
    redis.call("DEL", f"battleship:game:{{{table.game}}}")
    again = await guest(server, token=ada.token)
    await again.ask("seek", "seeking", pool=new_pool(), seek_id="s")
    await again.expect("cancelled", seek_id="s")


async def test_cancelling_a_shared_seek_ends_it_on_both_sockets(guest, ada, other_server):
    pool, again = new_pool(), await guest(other_server, token=ada.token)
    for wire in (ada, again):
        await wire.ask("seek", "seeking", pool=pool, seek_id="s")
    await again.ask("cancel", "cancelled")
    await ada.expect("cancelled")
    await ada.ask("seek", "seeking", pool=pool, seek_id="s")
    assert await is_left_waiting(ada)


async def test_a_cancel_that_races_a_pairing_gives_a_game_or_cancelled_never_both(
    guest, server, other_server
):
    for _ in range(15):
        pool, one, other = new_pool(), await guest(server), await guest(other_server)
        await one.ask("seek", "seeking", pool=pool)
        await asyncio.gather(other.send("seek", pool=pool), one.send("cancel", ref="c"))
        await other.expect("seeking")
        if (await one.receive())["type"] == "cancelled":
            assert await is_left_waiting(other)
        else:
            assert {one.received[-1]["type"], (await one.receive())["type"]} == {"error", "snapshot"}
            await other.expect("snapshot")


async def test_a_crowd_on_two_nodes_is_paired_off_exactly(guest, server, other_server):
    pool, crowd = new_pool(), [await guest(node) for node in (server, other_server) * 20]
    await asyncio.gather(*(wire.send("seek", pool=pool) for wire in crowd))
    seats = collections.defaultdict(list)
    for wire in crowd:
        snapshot = await wire.until("snapshot")
        seats[snapshot["game"]].append(snapshot["seat"])
    assert [sorted(each) for each in seats.values()] == [[0, 1]] * 20


async def test_seeks_on_a_dead_node_lapse_and_those_on_a_live_one_do_not(guest, ada, bo, start_server, redis):
    doomed, lost_pool, kept_pool = start_server(redis_url=redis.url), new_pool(), new_pool()
    await ada.ask("seek", "seeking", pool=kept_pool)
    lost = await guest(doomed)
    await lost.ask("seek", "seeking", pool=lost_pool)
    doomed.kill()
    died = redis.call("TIME")[0] * 1000
    lapses = redis.call("ZSCORE", "battleship:{match}:leases", lost.welcome["player"]["id"])
    assert lapses <= died + 10_000
    await eventually(lambda: (redis.call("TIME")[0] - 1) * 1000 > lapses)

    await bo.ask("seek", "seeking", pool=lost_pool)
    assert await is_left_waiting(bo)
    await bo.ask("seek", "seeking", pool=kept_pool)
    assert await Table.of(ada, bo)


async def test_a_node_frozen_during_pairing_gives_one_game_with_one_result(
    guest, bo, start_server, redis, server
):
    frozen, pool = start_server(redis_url=redis.url), new_pool()
    waiting = await guest(frozen)
    await waiting.ask("seek", "seeking", pool=pool, seek_id="s")
    frozen.freeze()
    await bo.ask("seek", "seeking", pool=pool)
    game = (await bo.expect("snapshot"))["game"]
    elsewhere = await guest(server, token=waiting.token)
    assert elsewhere.welcome["games"] == [game]
    ended = await bo.ask("resign", "ended", game=game)

    frozen.thaw()
    await waiting.expect("snapshot", game=game, outcome=ended["outcome"])
    await eventually(lambda: metric(frozen, "battleship_seeks") == 0)
    assert [each["game"] for each in (await waiting.ask("history", "past_games"))["games"]] == [game]
    assert (await guest(server, token=waiting.token)).welcome["games"] == []


@pytest.mark.parametrize("game_survives", [True, False], ids=["on another shard", "lost too"])
async def test_a_seek_that_a_failover_brings_back_makes_another_game(
    start_redis, start_server, guest, game_survives
):
    redis = start_redis()
    server = start_server(redis_url=redis.url)
    ada, bo, cy = [await guest(server) for _ in range(3)]
    await ada.ask("seek", "seeking")
    on_the_replica = {key: redis.call("DUMP", key) for key in redis.call("KEYS", "battleship:{match}:*")}
    await bo.send("seek")
    first = (await bo.until("snapshot"))["game"]
    await ada.until("snapshot")

    for key, value in on_the_replica.items():
        redis.call("RESTORE", key, 0, value, "REPLACE")
    if not game_survives:
        redis.call("DEL", f"battleship:game:{{{first}}}")
    await cy.send("seek")
    second = await cy.until("snapshot")
    assert second["game"] != first
    assert [each["id"] for each in second["players"]] == [each.welcome["player"]["id"] for each in (ada, cy)]
