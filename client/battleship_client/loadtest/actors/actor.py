"""One simulated visitor: a client that is kept going, whatever the server does."""

import asyncio
import contextlib
import itertools
from abc import abstractmethod

from battleship_client import Address, Client, Refusal
from battleship_client.loadtest.checks.observer import Witness
from battleship_client.loadtest.checks.tracked_game import Table
from battleship_client.loadtest.checks.tracker import Referee
from battleship_client.loadtest.report.stats import Count, count_name
from battleship_client.sdk.backoff import backoff
from battleship_shared import ErrorCode

_LONGEST_BACKOFF = 6


class Guest(Witness):
    def __init__(self, referee: Referee, name: str, number: int, door: asyncio.Semaphore) -> None:
        super().__init__(referee)
        self.plan = referee.plan
        self.client: Client | None = None
        self.arrived = False
        self._name = name
        self._door = door
        self._first_server = number
        self._token: str | None = None
        self._stirred: asyncio.Future[None] | None = None

    @property
    def server(self) -> Address:
        return self.plan.servers[0] if self.client is None else self.client.server

    @abstractmethod
    async def find_game(self, client: Client) -> None: ...

    async def run(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while True:
            client = self.client = await self._connect()
            try:
                await self._attend(client)
            finally:
                self.client = None
                client.drop()
                await client.close()
            self.on_lost()
            await asyncio.sleep(backoff(_LONGEST_BACKOFF))

    def cut(self) -> None:
        if self.client is not None and self.client.connected and not self.is_resuming:
            self.dropped_by_us = True
            self.on_lost()
            self.client.drop()

    def wake(self, table: Table) -> None:
        self.stir()

    def recall(self, game: str) -> None:
        if self.client is not None:
            self.referee.spawn(_watch(self.client, game))

    def stir(self) -> None:
        if self._stirred is not None and not self._stirred.done():
            self._stirred.set_result(None)

    def on_snapshot(self, table: Table, rewound: bool) -> None:
        self.tally.arrived += not self.arrived
        self.arrived = True

    def leave(self, table: Table) -> None:
        super().leave(table)
        if self.client is not None:
            self.referee.spawn(_unwatch(self.client, table.case.game))
        self.stir()

    def on_connected(self, client: Client) -> None:
        """There is a new client, with no calls in progress."""

    def start_afresh(self) -> None:
        """Give this guest up for a new one."""
        self.tally.counts[Count.GUESTS_LOST] += 1
        self.referee.deserters.add(self.id)
        self._token = None
        for table in list(self.tables.values()):
            self.leave(table)

    async def _connect(self) -> Client:
        servers = self.plan.servers
        for tries in itertools.count():
            first = (self._first_server + tries) % len(servers)
            client = Client(
                servers[first:] + servers[:first],
                name=self._name,
                token=self._token,
                bot=True,
                heartbeat=self.plan.heartbeat,
                backlog=1,
                on_frame=self._on_frame,
                on_disconnect=lambda _: self.on_lost(),
            )
            try:
                # A crowd of handshakes would time each other out in this process, not in the server.
                async with self._door:
                    await client.connect()
                break
            except Exception as fault:
                self.tally.trouble = str(fault)
                if not isinstance(fault, Refusal):
                    count_name(self.tally.errors, "connection_failed")
                elif fault.code == ErrorCode.BAD_TOKEN:
                    self.start_afresh()
            await asyncio.sleep(backoff(min(tries, _LONGEST_BACKOFF)))
        self._token = client.token
        return client

    async def _attend(self, client: Client) -> None:
        """Go from game to game, until the SDK gives up."""
        self.on_connected(client)
        visits = self.referee.spawn(self._visit_games(client))
        try:
            await client.wait_closed()
        except Exception as fault:
            # Beside a refusal, this can be the SDK's picture choking on a shot that cannot be true.
            self.tally.trouble = str(fault)
            count_name(self.tally.errors, "client_failed")
        finally:
            visits.cancel()

    async def _visit_games(self, client: Client) -> None:
        for game in self.tables:
            if game not in client.games:
                self.recall(game)
        refusals = 0
        while True:
            while not self._is_free():
                self._stirred = asyncio.get_running_loop().create_future()
                await self._stirred
            try:
                await self.find_game(client)
                refusals = 0
            except Exception as fault:
                if not (isinstance(fault, Refusal) or client.closed):
                    raise
                self.tally.trouble = str(fault)
                refusals += 1
                await asyncio.sleep(backoff(min(refusals, _LONGEST_BACKOFF)))

    def _is_free(self) -> bool:
        """The last game is followed all through the next, in case a failover takes its ending back."""
        if self._in_a_game() or self.referee.stopping:
            return False
        for table in list(self.tables.values())[:-1]:
            if table.case.game not in self.referee.open:
                self.leave(table)
        return len(self.tables) <= 1

    def _on_frame(self, frame: str | bytes) -> None:
        try:
            self.on_frame(frame)
        except Exception as fault:
            # Raised into the SDK, a fault of the referee's would pass for a lost connection.
            self.referee.spawn(_raise(fault))


async def _watch(client: Client, game: str) -> None:
    with contextlib.suppress(Exception):
        await client.watch(game)


async def _unwatch(client: Client, game: str) -> None:
    with contextlib.suppress(Exception):
        await client.unwatch(game)


async def _raise(fault: Exception) -> None:
    raise fault
