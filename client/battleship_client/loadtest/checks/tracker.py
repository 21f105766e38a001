"""Every game of one process, from its first snapshot to its verdict."""

import asyncio
import random
from collections import deque
from collections.abc import Callable, Coroutine

from battleship_client.loadtest.checks.frames import interned_turn
from battleship_client.loadtest.checks.game_checker import GameChecker
from battleship_client.loadtest.checks.latency import LatencyRecorder
from battleship_client.loadtest.checks.load_meter import LoadMeter
from battleship_client.loadtest.checks.recheck import Rechecker
from battleship_client.loadtest.checks.record_fetcher import RecordFetcher
from battleship_client.loadtest.checks.tracked_game import Participant, TrackedGame
from battleship_client.loadtest.checks.view import View
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Count, Fault, Stats
from battleship_client.sdk import http
from battleship_shared import rules_named
from battleship_shared.protocol.messages import Snapshot
from battleship_shared.record.record import Record

Spawn = Callable[[Coroutine[None, None, None]], "asyncio.Task[None]"]

_LEFT_GAMES_KEPT = 1000
_USUAL_MOVES = 180
"""About the length of a classic game between two random bots."""


class GameTracker:
    def __init__(self, plan: Plan, stats: Stats, spawn: Spawn) -> None:
        self.plan = plan
        self.rules = rules_named(plan.rules)
        self.stats = stats
        self.spawn = spawn
        self.latency = LatencyRecorder(stats, plan.think)
        self.meter = LoadMeter(plan, stats)
        self.tracked_games: dict[str, TrackedGame] = {}
        """Those followed, and those just left: a failover can bring back one that has had its verdict."""
        self.open: dict[str, TrackedGame] = {}
        """Those that await a verdict."""
        self.own_players: dict[str, Participant] = {}
        """Our players, by id."""
        self.lost_players: set[str] = set()
        """Our players whose tokens the server has forgotten."""
        self.given_up: set[str] = set()
        self.stopping = False
        self.opened = asyncio.Event()
        self._records = RecordFetcher(plan.servers, stats)
        self._rechecker = Rechecker(plan, stats, self._records)
        self._rechecking: asyncio.Task[None] | None = None
        self._served = 0
        self._left: deque[TrackedGame] = deque()

    @property
    def is_busy(self) -> bool:
        return bool(self.open or self._rechecker.suspects or self._rechecking)

    def add_view(self, participant: Participant, snapshot: Snapshot, seat: int | None) -> TrackedGame:
        tracked = self.tracked_games.get(snapshot.game) or self._track(snapshot)
        tracked.views[participant] = View(tracked.checker, seat)
        tracked.playing += 1
        if seat is not None:
            tracked.seated[seat] = participant
        self._reopen(tracked)
        return tracked

    def remove_view(self, participant: Participant, tracked: TrackedGame) -> None:
        view = tracked.views.pop(participant)
        tracked.playing -= view.outcome is None
        if view.seat is not None:
            tracked.seated.pop(view.seat, None)
        if tracked.checker.game not in self.open:
            self._close(tracked)
        elif self._is_settled(tracked):
            self._verify_soon(tracked)

    def note_change(self, tracked: TrackedGame, was_over: bool, is_over: bool) -> None:
        """A view has seen the end, or a snapshot has taken the end back."""
        tracked.playing += was_over - is_over
        tracked.idle_seconds = 0
        if not is_over:
            self._stop_verifying(tracked)
            self._reopen(tracked)
        elif self._is_settled(tracked):
            self._verify_soon(tracked)

    def tick(self, seconds: float) -> None:
        """Let time pass for the games that are waiting on the server."""
        queue_moves, self._served = self._records.served > self._served, self._records.served
        tracked_games, stall = list(self.open.values()), self.plan.stall
        # Frames wait while this runs, so it does next to nothing for a game that is going well.
        for tracked in tracked_games:
            tracked.idle_seconds += seconds
            if tracked.idle_seconds > stall:
                self._check_stalled(tracked, queue_moves)
            elif self.lost_players and not self.lost_players.isdisjoint(tracked.players):
                self.end(tracked)
        self.stats.open_games = len(self.open)
        self.stats.in_play = len([tracked for tracked in self.open.values() if tracked.verifying is None])
        if not self.stopping:
            self.meter.tick(seconds, tracked_games)
        self._rechecker.tick()
        if self._rechecking is None and self._rechecker.is_due(self.stopping):
            self._rechecking = self.spawn(self._recheck())

    def end(self, tracked: TrackedGame) -> None:
        """Have a player resign, whoever's turn it is."""
        if not tracked.resigning:
            tracked.resigning = True
            for player in list(tracked.seated.values()):
                player.wake(tracked)

    def note_vanished(self, tracked: TrackedGame) -> None:
        tracked.checker.note_vanished()
        self._clear(tracked)

    def _track(self, snapshot: Snapshot) -> TrackedGame:
        players = tuple(player.id for player in snapshot.players)
        ours = [player in self.own_players for player in players]
        tracked = TrackedGame(GameChecker(snapshot, self.rules, ours, self.stats), players)
        if self.plan.stagger and self.stats.counts[Count.GAMES_STARTED] < self.plan.games:
            tracked.move_limit = random.randint(1, _USUAL_MOVES)
        self.stats.counts[Count.GAMES_STARTED] += 1
        self.stats.counts[Count.GAMES_WITH_STRANGERS] += tracked.strangers
        self.tracked_games[snapshot.game] = self.open[snapshot.game] = tracked
        self.opened.set()
        self.opened.clear()
        return tracked

    def _is_settled(self, tracked: TrackedGame) -> bool:
        expected = sum(tracked.checker.ours) - len(self.lost_players.intersection(tracked.players))
        if tracked.playing or not tracked.views or len(tracked.seated) < expected:
            return False
        # After a rewind, a socket that is away may still believe in an ending that was taken back.
        first, *others = tracked.views.values()
        return not tracked.checker.rewound or all(view.turns == first.turns for view in others)

    def _check_stalled(self, tracked: TrackedGame, queue_moves: bool) -> None:
        strangers_turn = tracked.is_strangers_turn and not tracked.ended
        if tracked.thinking or (tracked.queued and queue_moves) or strangers_turn:
            tracked.idle_seconds = 0
        elif tracked.idle_seconds > 2 * self.plan.stall:
            self._give_up(tracked)
        elif tracked.ended or tracked.verifying is not None:
            self._verify_soon(tracked)
        else:
            text = f"nothing came for {self.plan.stall:g} s after event {tracked.last_seq}"
            tracked.checker.add_fault(Fault.STALLED_GAMES, None, text)
            self.end(tracked)

    def _give_up(self, tracked: TrackedGame) -> None:
        cause = "its record could not be fetched" if tracked.ended else "it could not be brought to an end"
        tracked.checker.add_fault(Fault.UNREFEREED_GAMES, None, cause)
        self.given_up.add(tracked.checker.game)
        for view in tracked.views.values():
            if view.outcome is None:
                self.latency.give_up(tracked, view)
        self._clear(tracked)

    def _clear(self, tracked: TrackedGame) -> None:
        self._stop_verifying(tracked)
        self.open.pop(tracked.checker.game, None)
        for participant in list(tracked.views):
            participant.leave(tracked)
        self.tracked_games.pop(tracked.checker.game, None)

    def _close(self, tracked: TrackedGame) -> None:
        self.open.pop(tracked.checker.game, None)
        if not tracked.views:
            self._left.append(tracked)
        if len(self._left) > _LEFT_GAMES_KEPT:
            oldest = self._left.popleft()
            game = oldest.checker.game
            if self.tracked_games.get(game) is oldest and not oldest.views and game not in self.open:
                del self.tracked_games[game]

    def _reopen(self, tracked: TrackedGame) -> None:
        """A player who had left the game behind must come back, or the tester would stall it itself."""
        game = tracked.checker.game
        if game not in self.open:
            self.open[game] = tracked
            tracked.idle_seconds = 0
            for seat, player in enumerate(tracked.players):
                if (
                    seat not in tracked.seated
                    and player in self.own_players
                    and player not in self.lost_players
                ):
                    self.own_players[player].watch_again(game)

    def _verify_soon(self, tracked: TrackedGame) -> None:
        if tracked.verifying is None and tracked.checker.game in self.open:
            tracked.verifying = self.spawn(self._verify(tracked))

    def _stop_verifying(self, tracked: TrackedGame) -> None:
        if tracked.verifying is not None:
            tracked.verifying.cancel()
            tracked.verifying = None

    async def _verify(self, tracked: TrackedGame) -> None:
        # A node that has just sent the ending is likelier than the others to be up.
        ended = (participant for participant, view in tracked.views.items() if view.outcome is not None)
        nearest = next((participant.server for participant in ended), self.plan.servers[0])
        record = await self._records.fetch(tracked, nearest, http.game_record)
        tracked.verifying = None
        if record is None:
            self.note_vanished(tracked)
            return
        if tracked.checker.check_record(record):
            self._compare_views(tracked, record)
            self._rechecker.note_verdict(tracked, tuple(map(interned_turn, record.turns)))
        self._count(tracked, record)
        self._close(tracked)
        for participant, view in list(tracked.views.items()):
            if view.outcome is None:
                participant.leave(tracked)
            else:
                participant.wake(tracked)

    async def _recheck(self) -> None:
        """One at a time, so that verdicts do not have to queue behind them."""
        while self._rechecker.is_due(self.stopping):
            await self._rechecker.check_next()
        self._rechecking = None

    def _compare_views(self, tracked: TrackedGame, record: Record) -> None:
        turns = list(record.turns)
        for participant, view in tracked.views.items():
            if view.turns == turns and view.outcome == record.outcome:
                # Later comparisons are then of the same objects, and quick.
                turns = view.turns
            else:
                how = (
                    "never saw the end" if view.outcome is None else "ended with another game than the record"
                )
                tracked.checker.add_fault(Fault.DISAGREEING_CLIENTS, id(participant), f"{view} {how}")
        for seat in (0, 1):
            absent = tracked.checker.ours[seat] and seat not in tracked.seated
            if absent and tracked.verdict is None and tracked.players[seat] not in self.lost_players:
                tracked.checker.add_fault(
                    Fault.DISAGREEING_CLIENTS, seat, f"seat {seat} was never told of the game"
                )

    def _count(self, tracked: TrackedGame, record: Record) -> None:
        """A second verdict replaces the first."""
        shots = sum(len(turn.shots) for turn in record.turns)
        # A stranger who lets the clock run out says nothing about the server.
        ending = "" if tracked.strangers else str(record.outcome.reason)
        for sign, verdict in ((-1, tracked.verdict), (1, (shots, len(tracked.views), ending))):
            if verdict is not None:
                self.stats.counts[Count.GAMES_REFEREED] += sign
                self.stats.counts[Count.SHOTS_REFEREED] += sign * verdict[0]
                self.stats.counts[Count.CLIENTS_CHECKED] += sign * verdict[1]
                self.stats.endings[verdict[2]] += sign
                tracked.verdict = verdict
