import asyncio

import pytest

from tests.support.proxy import Proxy
from tests.support.wire import FLEET, eventually

REQUESTS = pytest.mark.parametrize(
    ("command", "answer", "fields"), [("invite", "invited", {}), ("computer", "snapshot", {"level": "easy"})]
)


async def answer_to(wire, command, **fields):
    await wire.send(command, ref="it", **fields)
    while (message := await wire.receive()).get("ref") != "it":
        pass
    return message


@REQUESTS
async def test_repeats_on_any_node_at_once_give_one_game(guest, ada, other_server, command, answer, fields):
    wires = [ada, *[await guest(other_server, token=ada.token) for _ in range(5)]]
    answers = await asyncio.gather(
        *(answer_to(wire, command, request_id="a:{b}", **fields) for wire in wires)
    )
    again = await answer_to(ada, command, request_id="a:{b}", **fields)
    assert {(each["type"], each["game"]) for each in answers} == {(answer, again["game"])}
    assert (await guest(other_server, token=ada.token)).welcome["games"] == [again["game"]]


async def test_another_id_player_or_command_is_another_request(ada, bo):
    answers = [
        await answer_to(ada, "invite", request_id="1"),
        await answer_to(ada, "invite", request_id="2"),
        await answer_to(bo, "invite", request_id="1"),
        await answer_to(ada, "computer", request_id="1", level="easy"),
        await answer_to(ada, "invite"),
        await answer_to(ada, "invite"),
    ]
    assert len({each["game"] for each in answers}) == 6


async def test_a_repeat_gives_the_invite_as_it_is_by_now(guest, server, ada, bo):
    joined, withdrawn = [(await answer_to(ada, "invite", request_id=n, fleet=FLEET))["game"] for n in "12"]
    await bo.ask("join", "snapshot", game=joined)
    await ada.send("resign", game=withdrawn)

    repeat = await answer_to(ada, "invite", request_id="1")
    assert (repeat["type"], repeat["game"], repeat["fleet"]) == ("snapshot", joined, FLEET)
    assert (await answer_to(ada, "invite", request_id="2"))["code"] == "game_over"
    assert (await guest(server, token=ada.token)).welcome["games"] == [joined]


async def test_a_repeat_is_not_one_game_too_many_and_is_remembered_for_ten_minutes(
    guest, start_server, redis
):
    ada = await guest(start_server("--max-games-per-player", 1, redis_url=redis.url))
    first = await answer_to(ada, "invite", request_id="1")
    assert await answer_to(ada, "invite", request_id="1") == first
    assert (await answer_to(ada, "invite", request_id="2"))["code"] == "limit_reached"
    (key,) = redis.call("KEYS", f"battleship:guest:{{{ada.welcome['player']['id']}}}:request:*")
    assert 500 < redis.call("TTL", key) <= 600


async def test_wherever_redis_is_lost_in_a_request_its_repeat_gives_one_game(guest, start_server, redis):
    async with Proxy(redis.port) as link:
        node = await asyncio.to_thread(start_server, redis_url=f"redis://127.0.0.1:{link.port}")
        for last_word in (b"ZCARD", b"\r\nNX\r\n", b":unfinished", b'"opened"'):
            ada = await guest(node)
            link.cut_after(last_word, once_seen=b":request:")
            assert (await answer_to(ada, "invite", request_id="1"))["code"] == "unavailable"
            link.restore()
            await eventually(lambda: node.get("/readyz")[0] == 200)
            game = (await answer_to(ada, "invite", request_id="1"))["game"]
            listed = redis.call("ZRANGE", f"battleship:guest:{{{ada.welcome['player']['id']}}}:open", 0, -1)
            assert listed == [game.encode()]
