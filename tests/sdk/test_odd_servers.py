"""What a sound server does only rarely, staged by a relay that tampers with a real one's frames."""

import asyncio
import contextlib
import json

import pytest
import websockets
from msgspec.structs import replace
from websockets.asyncio.server import serve

from battleship_client import (
    Client,
    ConnectionFailed,
    Disconnected,
    Ended,
    Error,
    Phrase,
    Reconnected,
    Refusal,
    Said,
    game_record,
    look_up,
)
from battleship_client.cli.text import fairness, sentences
from battleship_shared.record.verify import verify
from tests.sdk.table import begin, next_event
from tests.support.proxy import Proxy


class Relay:
    def __init__(self, target):
        self.target = target
        self.sockets = []
        self.tamper = lambda message: [message]

    async def handle(self, near):
        self.sockets.append(near)
        async with websockets.connect(self.target, proxy=None) as far:
            back = asyncio.create_task(self._pass_back(far, near))
            with contextlib.suppress(websockets.ConnectionClosed):
                async for frame in near:
                    await far.send(frame)
        await back

    async def _pass_back(self, far, near):
        with contextlib.suppress(websockets.ConnectionClosed):
            async for frame in far:
                for message in self.tamper(json.loads(frame)):
                    await near.send(json.dumps(message))


@pytest.fixture
async def relay(server):
    relay = Relay(server.ws_url)
    async with serve(relay.handle, "127.0.0.1", 0) as listening:
        relay.url = f"127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        yield relay


async def test_a_gap_in_the_events_is_mended_by_a_snapshot(relay, connect):
    ada, bob, eve = await connect(), await connect(), await connect(relay.url)
    ours, theirs = await begin(ada, bob)
    seen = await eve.watch(ours.game)
    lost = ours.seq + 1
    relay.tamper = lambda message: (
        [] if (message["type"], message.get("seq")) == ("fired", lost) else [message]
    )
    await ada.fire(ours, "A1")
    await bob.wait_for_turn(theirs)
    await bob.fire(theirs, "B1")
    await eve.wait_until(lambda: seen.seq == theirs.seq)
    assert seen.turns == theirs.turns


@pytest.mark.parametrize("code", [1008, 1009])
async def test_a_final_close_code_ends_every_call_and_is_not_called_back(relay, connect, pool, code):
    ada = await connect(relay.url)
    seek = asyncio.create_task(ada.seek(pool=pool))
    await relay.sockets[0].close(code, "Go away")
    for call in (seek, ada.ping(), next_event(ada, Reconnected)):
        with pytest.raises(ConnectionFailed, match=f"{code} Go away"):
            await call
    assert len(relay.sockets) == 1


@pytest.mark.parametrize("code", [1012, 1013])
async def test_other_close_codes_are_called_back(relay, connect, code):
    ada = await connect(relay.url)
    await relay.sockets[0].close(code)
    await next_event(ada, Disconnected)
    await next_event(ada, Reconnected)
    assert ada.connected
    assert "Sec-WebSocket-Extensions" not in relay.sockets[1].request.headers


async def test_unknown_types_are_ignored_and_an_unreadable_answer_is_a_refusal(relay):
    relay.tamper = lambda message: [{"type": "fireworks"}, message | {"novelty": 1}]
    async with Client(relay.url, name="Ada") as ada:
        assert ada.player.name == "Ada"
        relay.tamper = lambda message: [message | {"games": 7}]
        with pytest.raises(Refusal, match="cannot read"):
            await ada.history()


async def test_a_phrase_from_a_later_version_is_passed_over(relay, connect):
    ada, bob = await connect(relay.url), await connect()
    _, theirs = await begin(ada, bob)
    relay.tamper = lambda message: (
        [message | {"phrase": "Ahoy"}, message] if "phrase" in message else [message]
    )
    await bob.say(theirs, Phrase.OOPS)
    assert await next_event(ada, Said | Error) == Said(theirs.game, theirs.seat, Phrase.OOPS)


async def test_a_reason_from_a_later_version_ends_the_game_and_is_told_as_it_came(relay, connect):
    ada, bob = await connect(relay.url), await connect()
    ours, theirs = await begin(ada, bob)
    relay.tamper = lambda message: [json.loads(json.dumps(message).replace('"resigned"', '"mutiny"'))]
    await bob.resign(theirs)
    assert isinstance(await next_event(ada, Ended | Error), Ended)
    assert sentences.ending(ours, ours.outcome) == "You win: mutiny."
    assert fairness.faults(ours) == []
    assert (await ada.watch(ours)).outcome.reason == "mutiny"
    while not (past := (await ada.history()).games):
        pass
    assert [game.reason for game in past] == ["mutiny"]


async def test_a_reason_from_a_later_version_is_read_over_http_too(connect, server):
    class Mutinous(Proxy):
        async def _pump(self, reader, writer):
            if writer in self._to_clients:
                writer.write((await reader.read()).replace(b'"resigned"', b'"mutinied"'))
            await super()._pump(reader, writer)

    ada, bob = await connect(), await connect()
    ours, _ = await begin(ada, bob)
    await ada.resign(ours)
    async with Mutinous(server.port) as later:
        assert (await look_up(ours.game, later.url)).outcome.reason == "mutinied"
        record = await game_record(ours.game, later.url)
    assert (record.outcome.reason, verify(record)) == ("mutinied", [])
    assert verify(replace(record, outcome=replace(record.outcome, winner=None))) == []
