import asyncio

import pytest

from battleship_client import Error, Refusal, game_record, game_review
from battleship_shared.record.verify import verify
from tests.sdk.table import FLEET, next_event


async def test_a_game_against_the_computer_has_a_record_and_a_review_once_it_is_over(connect, server):
    ada = await connect()
    game = await ada.computer("hard", "streak", fleet=FLEET)
    assert (game.players[1].name, game.rules.name, game.fleet) == ("Hard", "streak", FLEET)
    for early in (ada.record, ada.review):
        with pytest.raises(Refusal) as refused:
            await early(game)
        assert refused.value.code == "game_not_over"
    while await ada.wait_for_turn(game):
        await ada.fire(game, game.target.unshot[0])
    record, review = await ada.record(game), await ada.review(game)
    assert (list(record.turns), record.commitments, verify(record)) == (game.turns, game.commitments, [])
    assert review.players[0].shots == len(game.target.shots)
    assert (record, review) == (
        await game_record(game.game, server.url),
        await game_review(game.game, server.url),
    )


async def test_an_unknown_level_is_refused_with_the_choices(connect):
    with pytest.raises(Refusal, match="easy, medium, hard, expert"):
        await (await connect()).computer("brutal")


@pytest.mark.parametrize("lost", ["command", "reply"])
async def test_an_interrupted_game_against_the_computer_is_made_once(proxy, connect, lost):
    ada = await connect(proxy.url)
    earlier = {(await ada.computer("easy")).game for _ in range(2)}
    await ada.unwatch(min(earlier))

    async def on_the_server():
        return set((await connect(token=ada.token)).games)

    proxy.go_silent() if lost == "command" else proxy.lose_replies()
    starting = asyncio.create_task(ada.computer("easy"))
    while len(await on_the_server()) < (2 if lost == "command" else 3):
        pass
    ada.drop()
    game = await starting
    assert game.game not in earlier
    assert await on_the_server() == {*earlier, game.game}


async def test_a_game_asked_for_during_an_outage_of_redis_is_made_once(connect, start_server, start_redis):
    redis = start_redis()
    server = start_server(redis_url=redis.url)
    ada = await connect(server.url)
    redis.kill()
    starting = asyncio.create_task(ada.computer("easy"))
    assert (await next_event(ada, Error)).code == "unavailable"
    await asyncio.to_thread(redis.start)
    game = await starting
    assert list((await connect(server.url, token=ada.token)).games) == [game.game]
