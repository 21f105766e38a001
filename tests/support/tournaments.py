"""Tournaments over raw sockets, on which other news may come at any time."""

import asyncio
import secrets

from tests.support.wire import FLEET, MISSES


async def ask(wire, type, **fields):
    """The answer to that command, which may be an error."""
    ref = secrets.token_hex(4)
    await wire.send(type, ref=ref, **fields)
    while (message := await wire.receive()).get("ref") != ref:
        pass
    return message


async def do(wire, type, code, **fields):
    answer = await ask(wire, type, tournament=code, **fields)
    assert answer["type"] == "tournament", answer
    return answer


async def refusal(wire, type, code, **fields):
    return (await ask(wire, type, tournament=code, **fields)).get("code")


async def create(organiser, format, *entrants, **terms):
    answer = await ask(organiser, "create_tournament", **{"name": "Friday", "format": format} | terms)
    assert answer["type"] == "tournament", answer
    for wire in entrants:
        await do(wire, "enter", answer["tournament"])
    return answer["tournament"]


async def begin(organiser, format, *entrants, **terms):
    code = await create(organiser, format, *entrants, **terms)
    await do(organiser, "start_tournament", code)
    return code


async def next_game(wire, code):
    """Get ready, and give the snapshot of the game that comes of it."""
    seen = len(wire.received)
    await wire.send("ready", tournament=code, fleet=FLEET)
    known = {message.get("game") for message in wire.received[:seen] if message["type"] == "snapshot"}
    while (snapshot := await wire.until("snapshot"))["game"] in known:
        pass
    return snapshot


async def paired(code, *wires):
    return await asyncio.gather(*(next_game(wire, code) for wire in wires))


async def beat(code, winner, loser):
    """Gives the winner's snapshot. Each fires once, so that a rated game counts."""
    snapshot, _ = await paired(code, winner, loser)
    for shooter in (winner, loser) if snapshot["turn"] == snapshot["seat"] else (loser, winner):
        await shooter.send("fire", game=snapshot["game"], squares=[MISSES[0]])
        for wire in winner, loser:
            await wire.until("fired")
    await loser.send("resign", game=snapshot["game"])
    for wire in winner, loser:
        await wire.until("ended")
    return snapshot


def scores(view):
    return [(row["player"]["name"], row["points"], row["wins"], row["losses"]) for row in view["standings"]]
