"""During an upgrade, players on a released node and on a new one play each other, whoever begins."""

import asyncio

import pytest

from battleship_client import Phrase, RematchOffered, Said, Seeking
from tests.sdk.table import FLEET, SHIP_SQUARES, WATER, begin, next_event
from tests.support.wire import eventually


@pytest.fixture(params=["the release begins", "the new code begins"])
def nodes(request, old, new, mixed_redis):
    yield (old, new) if request.param == "the release begins" else (new, old)
    assert mixed_redis.call("GET", "battleship:format") == b"1"


@pytest.fixture
async def players(nodes, connect):
    return [await connect(node.url) for node in nodes]


async def play_out(winner, loser, code):
    """Both have FLEET. Each must end with the game that both nodes have on record."""

    async def play(client, squares):
        game = client.games[code]
        while await client.wait_for_turn(game):
            await client.fire(game, next(each for each in squares if each in game.target.unshot))
        return game

    games = await asyncio.gather(play(winner, SHIP_SQUARES), play(loser, WATER))
    for client, game in zip((winner, loser), games, strict=True):
        record = await client.record(code)
        assert (list(record.turns), record.outcome) == (game.turns, game.outcome)
        assert (record.outcome.reason, record.outcome.winner) == ("sunk", games[0].seat)


async def test_a_matched_game_is_listed_played_and_filed_on_both(nodes, players):
    ada, bo = players
    seeking = asyncio.create_task(ada.seek(fleet=FLEET))
    await next_event(ada, Seeking)
    code = (await bo.seek(fleet=FLEET)).game
    assert (await seeking).game == code

    def listed():
        return [code in [each["game"] for each in node.get("/api/games")[1]["games"]] for node in nodes]

    await eventually(lambda: all(listed()))
    await play_out(ada, bo, code)
    await eventually(lambda: not any(listed()))
    for client in players:
        assert [each.game for each in (await client.history()).games] == [code]


async def test_an_invite_is_joined_watched_and_talked_in(nodes, players, connect):
    ada, bo = players
    game, _ = await begin(ada, bo)
    spectators = [await connect(node.url) for node in nodes]
    seen = [await each.watch(game) for each in spectators]
    await ada.wait_until(lambda: game.watchers == 2 and all(game.online))
    await ada.say(game, Phrase.GOOD_LUCK)
    for listener in (bo, *spectators):
        assert (await next_event(listener, Said)).phrase == Phrase.GOOD_LUCK
    assert [each.fleet for each in seen] == [None, None]

    await play_out(ada, bo, game.game)
    for spectator, picture in zip(spectators, seen, strict=True):
        await spectator.wait_for_turn(picture)
        assert (picture.turns, picture.outcome) == (game.turns, game.outcome)


async def test_a_rematch_is_agreed_and_played(players):
    ada, bo = players
    game, _ = await begin(ada, bo)
    await ada.resign(game)
    asking = asyncio.create_task(ada.rematch(game, fleet=FLEET))
    await next_event(bo, RematchOffered)
    again = await bo.rematch(game, fleet=FLEET)
    assert (await asking).game == again.game
    await play_out(bo, ada, again.game)


async def test_a_game_against_the_computer_moves_to_the_other_node(nodes, connect):
    here = await connect(nodes[0].url)
    begun = await here.computer("easy", fleet=FLEET)
    await here.wait_for_turn(begun)
    await here.fire(begun, "A1")
    await here.close()

    there = await connect(nodes[1].url, token=here.token)
    game = there.games[begun.game]
    while await there.wait_for_turn(game):
        await there.fire(game, game.target.unshot[0])
    assert game.turns[: len(begun.turns)] == begun.turns
    assert nodes[0].get(f"/api/games/{game.game}/record")[1]["outcome"]["winner"] == game.outcome.winner
