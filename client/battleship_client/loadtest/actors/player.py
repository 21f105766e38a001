"""A bot that seeks games and plays them."""

import asyncio
import contextlib
import random
from dataclasses import dataclass, field
from time import perf_counter

from battleship_client import Client, Refusal, SeekCancelled
from battleship_client.bots import Bot, BotError
from battleship_client.loadtest.actors.actor import Guest
from battleship_client.loadtest.checks.tracked_game import Table
from battleship_client.loadtest.checks.tracker import Referee
from battleship_client.sdk.backoff import backoff
from battleship_shared import Picture

_FLEETS_KEPT = 8
_LONGEST_BACKOFF = 5


@dataclass
class Pool:
    name: str | None
    seekers: "dict[Player, float]" = field(default_factory=dict)
    """For how many seconds each has been waiting although an opponent was at hand."""


class Player(Guest):
    """It plays every game that it is put in: after a failover that can be more than one."""

    def __init__(self, referee: Referee, number: int, door: asyncio.Semaphore, bot: Bot, pool: Pool) -> None:
        super().__init__(referee, f"Load {number + 1}", number, door)
        self._bot = bot
        self._pool = pool
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._naps: dict[str, asyncio.Future[None]] = {}

    async def find_game(self, client: Client) -> None:
        fleet = self._bot.fleet(self.referee.rules)
        self.fleets_sent = [fleet, *self.fleets_sent][:_FLEETS_KEPT]
        self.referee.roster[self.id] = self
        began, self._pool.seekers[self] = perf_counter(), 0
        try:
            with contextlib.suppress(SeekCancelled):
                await client.seek(self.plan.rules, fleet=fleet, opponent="bot", pool=self._pool.name)
                self.tally.match.add(perf_counter() - began)
        finally:
            self._pool.seekers.pop(self, None)

    async def stop_seeking(self) -> None:
        if self.client is not None:
            await self.client.cancel()

    async def abandon_seek(self) -> None:
        if (client := self.client) is not None:
            self.start_afresh()
            client.drop()
            await client.close()

    def on_connected(self, client: Client) -> None:
        for table in self.tables.values():
            self._restart(table)

    def on_snapshot(self, table: Table, rewound: bool) -> None:
        super().on_snapshot(table, rewound)
        if rewound or table.case.game not in self._playing:
            self._restart(table)

    def wake(self, table: Table) -> None:
        super().wake(table)
        if table.resigning:
            self._restart(table)
        elif nap := self._naps.get(table.case.game):
            _finish(nap)

    def leave(self, table: Table) -> None:
        super().leave(table)
        if task := self._playing.pop(table.case.game, None):
            task.cancel()

    def cut(self) -> None:
        super().cut()
        if self.dropped_by_us:
            for table in self.tables.values():
                view = table.views[self]
                if table.turn == view.seat:
                    table.void_clock(view.seq + 1)

    def _restart(self, table: Table) -> None:
        game = table.case.game
        if task := self._playing.pop(game, None):
            task.cancel()
        if self.client is not None and table.views[self].outcome is None:
            self._playing[game] = self.referee.spawn(self._play(self.client, table))

    async def _play(self, client: Client, table: Table) -> None:
        game, refusals = table.case.game, 0
        while table.views[self].outcome is None:
            try:
                picture = client.games.get(game)
                if table.resigning:
                    await client.resign(game)
                    return
                if picture is None or picture.seat is None or picture.outcome is not None:
                    await asyncio.sleep(backoff(_LONGEST_BACKOFF))
                    await client.watch(game)
                elif picture.my_turn or await client.wait_for_turn(picture):
                    await self._move(client, table, picture)
                refusals = 0
            except Refusal:
                await asyncio.sleep(backoff(min(refusals, _LONGEST_BACKOFF)))
                refusals += 1
            except Exception as fault:
                if isinstance(fault, BotError) or not client.closed:
                    raise
                return

    async def _move(self, client: Client, table: Table, picture: Picture) -> None:
        if self.plan.think and not self.referee.stopping:
            await self._think(table)
        if not picture.my_turn:
            return
        # Only the player on turn ends a game, so that one which is stuck does not pass for sound.
        if self.referee.stopping or (table.move_limit is not None and picture.seq >= table.move_limit):
            await client.resign(picture)
            return
        number, squares = picture.seq + 1, tuple(self._bot.aim(picture))
        self.aimed = squares
        table.case.note_sent(number, picture.seat or 0, squares)
        if self.dropped_by_us:
            table.void_clock(number)
        else:
            table.start_clock(number, perf_counter())
        if self.plan.drop_rate and random.random() < self.plan.drop_rate:
            # Just after the shot has left, which is the worst moment.
            asyncio.get_running_loop().call_soon(_cut_somebody, table)
        await client.fire(picture, *squares)

    async def _think(self, table: Table) -> None:
        loop, game = asyncio.get_running_loop(), table.case.game
        nap = self._naps[game] = loop.create_future()
        # Varied, or games that began together would fire in waves for ever.
        alarm = loop.call_later(self.plan.think * random.uniform(0.5, 1.5), _finish, nap)
        table.thinking += 1
        try:
            await nap
        finally:
            table.thinking -= 1
            table.quiet = 0
            alarm.cancel()
            if self._naps.get(game) is nap:
                del self._naps[game]


def _finish(nap: asyncio.Future[None]) -> None:
    if not nap.done():
        nap.set_result(None)


def _cut_somebody(table: Table) -> None:
    """Either player, or one of the spectators, with equal chances for the three."""
    choices = list(table.seated.values())
    if spectators := [attendant for attendant, view in table.views.items() if view.seat is None]:
        choices.append(random.choice(spectators))
    if choices:
        random.choice(choices).cut()
