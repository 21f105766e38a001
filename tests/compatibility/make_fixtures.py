"""Make the release's fixtures by running it. tests/fixtures/release-1.0/README.md has the command."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from tests.compatibility import surface
from tests.compatibility.answers import describe
from tests.conftest import running
from tests.support.processes import RedisProcess
from tests.support.release import Release
from tests.support.wire import FLEET, SQUARES, Table, Wire, eventually, invite, match

_ROUTES = "from battleship_server.web import api, pages; print(*(r.path for r in api.ROUTES + pages.ROUTES))"
_HURRIED = ("--turn-seconds", "1", "--abandon-unattended-minutes", "0.01")


class Scenes:
    """Each method leaves one game behind, between Ada and Bo unless it says otherwise."""

    def __init__(self, server):
        self.server = server
        self.games, self.tokens, self.wires = {}, {}, []

    async def guest(self, name, **hello):
        wire = await Wire.open(self.server)
        self.wires.append(wire)
        self.tokens[name] = (await wire.hello(name=name, token=self.tokens.get(name), **hello)).token
        await wire.send("ping")
        await wire.until("pong")
        return wire

    async def pair(self):
        await self.leave()
        return await self.guest("Ада"), await self.guest("Bo", bot=True)

    async def leave(self):
        while self.wires:
            await self.wires.pop().close()

    async def with_a_short_clock(self):
        table = await match(*await self.pair(), opponent="anyone")
        await table.first.until("ended")
        self.games["aborted by the clock"] = table.game

        table = await match(*await self.pair(), opponent="anyone")
        await table.fire(table.first, "A1")
        await table.fire(table.second, "J10")
        await table.first.until("ended")
        self.games["timed out"] = table.game

        table = await match(*await self.pair(), opponent="anyone")
        await table.fire(table.first, "A1")
        await self.leave()
        await eventually(lambda: self.server.get(f"/api/games/{table.game}/record")[0] == 200)
        self.games["abandoned"] = table.game

    async def played_out(self, ruleset):
        host, friend = await self.pair()
        game = (await host.ask("invite", "invited", ruleset=ruleset))["game"]
        await friend.send("join", game=game)
        table = await Table.of(host, friend)
        news, unshot = table.snapshot, [list(SQUARES), list(SQUARES)]
        while (seat := news["turn"]) is not None:
            aim = [unshot[seat].pop() for _ in range(news["shots_due"])]
            news = await table.fire((host, friend)[seat], *aim)
        self.games[f"{ruleset}, won"] = game

    async def ended_by_a_player(self):
        ada, _ = await self.pair()
        game = self.games["withdrawn invite"] = (await ada.ask("invite", "invited"))["game"]
        await ada.ask("resign", "ended", game=game)

        ada, _ = await self.pair()
        game = (await ada.ask("invite", "invited", turn_seconds=600))["game"]
        await self.leave()
        await (await self.guest("Bo")).ask("join", "snapshot", game=game)
        ada = await self.guest("Ада")
        await eventually(lambda: self.server.get(f"/api/games/{game}")[1]["deadline"])
        await ada.send("resign", game=game)
        await ada.until("ended")
        self.games["clock started late"] = game

        table = await self._resigned()
        await table.first.send("rematch", game=table.game, fleet=FLEET)
        await table.all_expect("rematch_offered")
        self.games["rematch offered"] = table.game

    async def unfinished(self):
        table = await self._resigned()
        for wire in table.everyone:
            await wire.send("rematch", game=table.game, fleet=FLEET)
        again = await Table.of(*table.everyone)
        await again.fire(again.first, "A1")
        await again.fire(again.second, "J10")
        self.games |= {"rematch agreed": table.game, "rematch in progress": again.game}

        ada = await self.guest("Ада")
        await ada.send("computer", level="hard", fleet=FLEET, ref="it")
        game = self.games["computer, in progress"] = (news := await ada.until("snapshot", ref="it"))["game"]
        if news["turn"] != 0:
            await ada.until("fired", by=1)
        await ada.send("fire", game=game, squares=["A1"])
        await ada.until("fired", by=1)
        await ada.send("invite", fleet=FLEET, turn_seconds=60, listed=True)
        self.games["open invite"] = (await ada.until("invited"))["game"]

    async def _resigned(self):
        table = await invite(*await self.pair(), listed=True)
        await table.fire(table.first, "A1")
        await table.fire(table.second, "J10")
        await table.resign(table.first)
        return table

    async def histories(self):
        return {
            wire.welcome["player"]["name"]: (await wire.ask("history", "past_games"))["games"]
            for wire in await self.pair()
        }


def commands_to_restore(redis):
    """Without expiry times, which would run out, and without the leases and seeks of running nodes."""
    with redis.client() as client:
        for key in sorted(client.keys()):
            kind = client.type(key)
            if key == b"battleship:nodes" or key.endswith(b":holders") or b"{match}" in key:
                continue
            if kind == b"string":
                yield [b"SET", key, client.get(key)]
            elif kind == b"list":
                yield [b"RPUSH", key, *client.lrange(key, 0, -1)]
            elif kind == b"hash":
                yield [b"HSET", key, *(word for pair in client.hgetall(key).items() for word in pair)]
            else:
                scored = client.zrange(key, 0, -1, withscores=True, score_cast_func=bytes)
                yield [b"ZADD", key, *(word for member, score in scored for word in (score, member))]


def routes(release, server, game):
    """With the kind of body. A static file's address changes with its content, so nobody can rely on it."""
    paths = [each.format(game=game) for each in release.run("-c", _ROUTES).split() if "/static/" not in each]
    return {path: describe(server.get(path)) for path in paths}


def write_json(file, value):
    """One item a line, two levels down."""

    def lines(value, depth):
        if not depth or not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=bytes.decode)
        if isinstance(value, list):
            return "[\n" + ",\n".join(lines(each, 0) for each in value) + "\n]"
        items = (f"{lines(key, 0)}: {lines(each, depth - 1)}" for key, each in value.items())
        return "{\n" + ",\n".join(items) + "\n}"

    file.write_text(lines(value, 2) + "\n", encoding="utf-8")


async def make(out, scratch):
    release = Release(scratch / "release")
    write_json(out / "surface.json", json.loads(release.run(surface.__file__)))
    with running(RedisProcess(scratch / "redis")) as redis:
        with running(release.server(scratch / "hurried", *_HURRIED, redis_url=redis.url)) as server:
            scenes = Scenes(server)
            await scenes.with_a_short_clock()
        with running(release.server(scratch / "server", redis_url=redis.url)) as server:
            scenes.server = server
            for ruleset in ("classic", "streak", "salvo", "russian"):
                await scenes.played_out(ruleset)
            await scenes.ended_by_a_player()
            await scenes.unfinished()
            histories = await scenes.histories()
            await scenes.leave()

            def battleship(*words, typed=""):
                env = {"BATTLESHIP_HOME": str(out / "config"), "BATTLESHIP_SERVER": server.url}
                return release.run("-m", "battleship_client", *words, env=env, typed=typed)

            battleship("replay", scenes.games["salvo, won"], "--save", out / "record.json")
            play = ["play", "--plain", "--computer", "easy", "--fleet", "random", "--name", "Cy"]
            battleship(*play, typed="A1\nresign\ny\nn\n")
            (mine,) = json.loads(battleship("games", "--json"))["recent"]
            scenes.games["computer, resigned"] = mine["game"]
            for lock in out.rglob("*.lock"):
                lock.unlink()

            paths = [f"/api/games/{game}{end}" for game in scenes.games.values() for end in ("", "/record")]
            answers = {path: server.get(path) for path in ["/api/games", *paths]}
            data = {
                "server": server.url,
                "games": scenes.games,
                "tokens": scenes.tokens,
                "histories": histories,
                "routes": routes(release, server, scenes.games["classic, won"]),
                "shown": {path: body for path, (status, body) in answers.items() if status == 200},
                "redis": list(commands_to_restore(redis)),
            }
    write_json(out / "data.json", data)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    folder.mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(make(folder, Path(temporary)))
