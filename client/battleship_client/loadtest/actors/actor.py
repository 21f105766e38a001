"""One simulated visitor: a client that is kept going, whatever the server does."""

import asyncio
import contextlib
import itertools
from abc import abstractmethod

from battleship_client import Address, Cause, Client, Refusal
from battleship_client.loadtest.checks.load_meter import LIMITS, Obstacle
from battleship_client.loadtest.checks.observer import FrameObserver
from battleship_client.loadtest.checks.tracked_game import TrackedGame
from battleship_client.loadtest.checks.tracker import GameTracker
from battleship_client.loadtest.report.stats import Count, count_name
from battleship_client.sdk.backoff import backoff
from battleship_shared import ErrorCode

_BACKOFF_STEPS = 6


class Actor(FrameObserver):
    is_player = False

    def __init__(self, tracker: GameTracker, name: str, number: int, handshakes: asyncio.Semaphore) -> None:
        super().__init__(tracker)
        self.plan = tracker.plan
        self.client: Client | None = None
        self.arrived = False
        self._name = name
        self._handshakes = handshakes
        self._first_server = number
        self._token: str | None = None
        self._finding = False
        self._changed: asyncio.Future[None] | None = None

    @property
    def server(self) -> Address:
        return self.plan.servers[0] if self.client is None else self.client.server

    @property
    def obstacle(self) -> str:
        if self.refused_with in (*LIMITS, ErrorCode.UNAVAILABLE):
            return self.refused_with
        if self.client is None or not self.client.connected:
            return Obstacle.DISCONNECTED
        return Obstacle.NO_NEW_GAME if self._finding else Obstacle.NO_RECORD

    @abstractmethod
    async def find_game(self, client: Client) -> None: ...

    async def run(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while True:
            client = self.client = await self._connect()
            try:
                await self._run_client(client)
            finally:
                self.client = None
                client.drop()
                await client.close()
            self.on_lost()
            await asyncio.sleep(backoff(_BACKOFF_STEPS))

    def drop_socket(self) -> None:
        if self.client is not None and self.client.connected and not self.is_resuming:
            self.dropped_by_us = True
            self.on_lost()
            self.client.drop()

    def wake(self, tracked: TrackedGame) -> None:
        self._signal_change()

    def watch_again(self, game: str) -> None:
        if self.client is not None:
            self.tracker.spawn(_watch(self.client, game))

    def on_lost(self) -> None:
        super().on_lost()
        self._note_presence()

    def _note_presence(self) -> None:
        """A player who is cut off from a game shows in that game's wait instead."""
        present = self._in_a_game() and (self.is_player or not self._away)
        if present:
            self.refused_with = ""
        self.tracker.meter.note_presence(self, present)

    def _signal_change(self) -> None:
        self._note_presence()
        if self._changed is not None and not self._changed.done():
            self._changed.set_result(None)

    def on_snapshot(self, tracked: TrackedGame, rewound: bool) -> None:
        self.stats.arrived += not self.arrived
        self.arrived = True
        self._note_presence()

    def leave(self, tracked: TrackedGame) -> None:
        super().leave(tracked)
        if self.client is not None:
            self.tracker.spawn(_unwatch(self.client, tracked.checker.game))
        self._signal_change()

    def on_connected(self, client: Client) -> None:
        """There is a new client, with no calls in progress."""

    def replace_guest(self) -> None:
        """Give this guest up for a new one."""
        self.stats.counts[Count.GUESTS_LOST] += 1
        self.tracker.lost_players.add(self.id)
        self._token = None
        for tracked in list(self.tracked_games.values()):
            self.leave(tracked)

    async def _connect(self) -> Client:
        servers = self.plan.servers
        for tries in itertools.count():
            first = (self._first_server + tries) % len(servers)
            client = Client(
                servers[first:] + servers[:first],
                name=self._name,
                token=self._token,
                bot=True,
                temporary=True,
                heartbeat=self.plan.heartbeat,
                backlog=1,
                on_frame=self._on_frame,
                on_disconnect=lambda _: self.on_lost(),
            )
            try:
                # A crowd of handshakes would time each other out in this process, not in the server.
                async with self._handshakes:
                    await client.connect()
                break
            except Exception as fault:
                self.stats.trouble = str(fault)
                if not isinstance(fault, Refusal):
                    count_name(self.stats.errors, "connection_failed")
                elif fault.cause in (Cause.JOIN_CODE, Cause.NAME_BLOCKED):
                    # Trying again cannot help.
                    self.stats.own_fault = f"The server turns the load tester's guests away. {fault}"
                elif fault.code == ErrorCode.BAD_TOKEN:
                    self.replace_guest()
                else:
                    self.refused_with = fault.code
            await asyncio.sleep(backoff(min(tries, _BACKOFF_STEPS)))
        self._token = client.token
        return client

    async def _run_client(self, client: Client) -> None:
        """Go from game to game, until the SDK gives up."""
        self.on_connected(client)
        finding = self.tracker.spawn(self._find_games(client))
        try:
            await client.wait_closed()
        except Exception as fault:
            # Beside a refusal, this can be the SDK's picture choking on a shot that cannot be true.
            self.stats.trouble = str(fault)
            count_name(self.stats.errors, "client_failed")
        finally:
            finding.cancel()

    async def _find_games(self, client: Client) -> None:
        for game in self.tracked_games:
            if game not in client.games:
                self.watch_again(game)
        refusals = 0
        while True:
            self._finding = False
            while not self._is_free():
                self._changed = asyncio.get_running_loop().create_future()
                await self._changed
            self._finding = True
            try:
                await self.find_game(client)
                refusals = 0
            except Exception as fault:
                if not (isinstance(fault, Refusal) or client.closed):
                    raise
                self.stats.trouble = str(fault)
                refusals += 1
                await asyncio.sleep(backoff(min(refusals, _BACKOFF_STEPS)))

    def _is_free(self) -> bool:
        """The last game is followed all through the next, in case a failover takes its ending back."""
        if self._in_a_game() or self.tracker.stopping:
            return False
        for tracked in list(self.tracked_games.values())[:-1]:
            if tracked.checker.game not in self.tracker.open:
                self.leave(tracked)
        return len(self.tracked_games) <= 1

    def _on_frame(self, frame: str | bytes) -> None:
        try:
            self.on_frame(frame)
        except Exception as fault:
            # Raised into the SDK, a fault of the checks would pass for a lost connection.
            self.tracker.spawn(_raise(fault))


async def _watch(client: Client, game: str) -> None:
    with contextlib.suppress(Exception):
        await client.watch(game)


async def _unwatch(client: Client, game: str) -> None:
    with contextlib.suppress(Exception):
        await client.unwatch(game)


async def _raise(fault: Exception) -> None:
    raise fault
