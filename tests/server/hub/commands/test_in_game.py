import asyncio
import random

import jsonschema
import pytest

from tests.support.wire import FLEET, HITS, MISSES, SQUARES, Table, fleet_in_rows, match


async def test_two_players_on_different_nodes_play_to_the_end_and_a_third_watches(table, guest, server):
    snapshot = await table.admit(await guest(server))
    assert (snapshot["seat"], snapshot["fleet"], snapshot["outcome"]) == (None, None, None)

    ended = await table.play_out()

    assert ended["outcome"]["winner"] == table.first_seat
    assert (ended["outcome"]["reason"], ended["outcome"]["fleets"]) == ("sunk", [FLEET, FLEET])
    events = [message for message in table.first.received if message["type"] in ("fired", "ended")]
    assert [event["seq"] for event in events] == list(range(1, 35))
    assert (events[-2]["turn"], events[-2]["shots_due"], events[-2]["deadline"]) == (None, 0, None)
    assert events[-2]["shots"] == [
        {"square": "E2", "result": "sunk", "ship": "destroyer", "squares": ["E1", "E2"]}
    ]
    assert events[0]["shots"] == [{"square": "A1", "result": "hit"}]

    validator = jsonschema.Draft202012Validator(server.get("/api/schema")[1])
    for message in {message["type"]: message for message in table.first.received}.values():
        validator.validate(message)


@pytest.mark.parametrize("ruleset", ["classic", "streak", "salvo", "russian"])
async def test_every_rule_set_plays_to_a_win_with_fleets_that_the_server_draws(ada, bo, ruleset):
    table = await match(ada, bo, ruleset=ruleset, fleet=None)
    wires = {table.first_seat: table.first, 1 - table.first_seat: table.second}
    aims = [random.Random(seat).sample(SQUARES, 100) for seat in (0, 1)]
    state = table.snapshot
    while (seat := state["turn"]) is not None:
        state = await table.fire(wires[seat], *(aims[seat].pop() for _ in range(state["shots_due"])))
    outcome = (await table.all_expect("ended"))["outcome"]
    assert (outcome["winner"], outcome["reason"]) == (state["by"], "sunk")
    assert outcome["fleets"][table.snapshot["seat"]] == table.snapshot["fleet"]


async def test_an_illegal_shot_gets_its_code_and_changes_nothing(table, guest, server):
    spectator = await guest(server)
    await table.admit(spectator)
    await table.fire(table.first, "A1")
    await table.fire(table.second, "A1")
    game = table.game

    assert await spectator.refused("fire", game=game, squares=["B1"]) == "not_a_player"
    assert await spectator.refused("resign", game=game) == "not_a_player"
    assert await table.second.refused("fire", game=game, squares=["B1"]) == "not_your_turn"
    assert await table.first.refused("fire", game=game, squares=["A1"]) == "already_fired"
    assert await table.first.refused("fire", game=game, squares=[]) == "wrong_shot_count"
    assert await table.first.refused("fire", game=game, squares=["B1", "B2"]) == "wrong_shot_count"
    assert await table.first.refused("fire", game=game, squares=["B1"], seq=1) == "stale"
    for square in ("K1", "A11", "a1", "A0", "A1\n", 7):
        assert await table.first.refused("fire", game=game, squares=[square]) == "bad_square"

    assert (await table.fire(table.first, "B1"))["seq"] == 3


async def test_a_square_twice_in_one_salvo_is_refused_and_the_turn_kept(ada, bo):
    table = await match(ada, bo, ruleset="salvo")
    assert await table.first.refused("fire", game=table.game, squares=[*HITS[:4], "A1"]) == "already_fired"
    fired = await table.fire(table.first, *HITS[:5])
    assert (fired["seq"], fired["shots_due"]) == (1, 4)


async def test_a_double_click_is_one_shot_even_where_a_hit_keeps_the_turn(ada, bo):
    table = await match(ada, bo, ruleset="streak")
    for square in ("A1", "A2"):
        await table.first.send("fire", game=table.game, squares=[square], seq=0)
    await table.all_expect("fired", seq=1)
    await table.first.expect("error", code="stale")


async def test_one_player_firing_on_two_nodes_at_once_makes_one_shot(table, guest, server, other_server):
    sockets = [await guest(node, token=table.first.token) for node in (server, other_server) * 3]
    await asyncio.gather(
        *(wire.send("fire", game=table.game, squares=[MISSES[n]]) for n, wire in enumerate(sockets))
    )
    for wire in sockets:
        await wire.send("ping")
        await wire.until("pong")
    codes = [message["code"] for wire in sockets for message in wire.received if message["type"] == "error"]
    assert codes == ["not_your_turn"] * 5
    assert server.get(f"/api/games/{table.game}")[1]["seq"] == 1


async def test_resigning_reveals_both_fleets_and_ends_all_moves(table):
    outcome = (await table.resign(table.second))["outcome"]
    assert (outcome["winner"], outcome["reason"]) == (table.first_seat, "resigned")
    assert outcome["fleets"] == [FLEET, FLEET]
    assert await table.first.refused("fire", game=table.game, squares=["A1"]) == "game_over"
    assert await table.first.refused("resign", game=table.game) == "game_over"


async def test_a_player_who_was_away_for_the_ending_learns_it_by_watching(table, guest, server):
    await table.second.close()
    await table.first.ask("resign", "ended", game=table.game)
    back = await guest(server, token=table.second.token)
    assert back.welcome["games"] == []
    snapshot = await back.ask("watch", "snapshot", game=table.game)
    assert snapshot["outcome"]["winner"] == snapshot["seat"] == 1 - table.first_seat


async def test_a_player_may_fire_in_a_game_that_the_socket_has_stopped_following(table):
    await table.first.ask("unwatch", "unwatched", game=table.game)
    await table.first.ask("fire", "snapshot", game=table.game.lower(), squares=["A1"])
    await table.all_expect("fired", seq=1)


async def test_a_rematch_is_one_new_game_once_both_have_asked(table, guest, server):
    spectator = await guest(server)
    await table.admit(spectator)
    assert await table.first.refused("rematch", game=table.game) == "game_not_over"
    await table.resign(table.first)
    assert await spectator.refused("rematch", game=table.game) == "not_a_player"
    assert await table.first.refused("rematch", game=table.game, fleet=FLEET[1:]) == "bad_fleet"
    new_fleet = fleet_in_rows("FGHIJ")

    await table.first.send("rematch", game=table.game, fleet=new_fleet)
    await table.all_expect("rematch_offered", by=table.first_seat)
    await table.first.ask("rematch", "rematch_offered", game=table.game)
    await table.second.send("rematch", game=table.game)
    await table.all_expect("rematch_offered", by=1 - table.first_seat)

    mine = await table.first.expect("snapshot", rematch_of=table.game, seq=0, fleet=new_fleet)
    await table.second.expect("snapshot", game=mine["game"], players=table.snapshot["players"])
    await spectator.expect("next_game", game=table.game, next=mine["game"])
    assert (await table.second.ask("rematch", "snapshot", game=table.game))["game"] == mine["game"]


async def test_both_asking_for_a_rematch_at_once_get_the_same_game(table):
    await table.resign(table.first)
    await asyncio.gather(*(wire.send("rematch", game=table.game) for wire in table.everyone))
    rematch = await Table.of(table.first, table.second)
    assert (await rematch.fire(rematch.first, "A1"))["game"] != table.game


async def test_a_set_phrase_reaches_everyone_and_only_players_may_say_one(table, guest, server):
    spectator = await guest(server)
    await table.admit(spectator)
    assert await spectator.refused("say", game=table.game, phrase="Oops") == "not_a_player"
    await table.second.send("say", game=table.game, phrase="Good luck")
    await table.all_expect("said", by=1 - table.first_seat, phrase="Good luck")
