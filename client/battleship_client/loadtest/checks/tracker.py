"""Every game of one process, from its first snapshot to its verdict."""

import asyncio
import random
from collections import deque
from collections.abc import Callable, Coroutine

from battleship_client.loadtest.checks.game_checker import Case
from battleship_client.loadtest.checks.latency import Stopwatch
from battleship_client.loadtest.checks.record_fetcher import Clerk
from battleship_client.loadtest.checks.tracked_game import Attendant, Table
from battleship_client.loadtest.checks.view import View
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Count, Fault, Tally
from battleship_shared import rules_named
from battleship_shared.protocol.messages import Snapshot
from battleship_shared.record.record import Record

Spawn = Callable[[Coroutine[None, None, None]], "asyncio.Task[None]"]

_LEFT_GAMES_KEPT = 1000
_USUAL_MOVES = 180
"""About the length of a classic game between two random bots."""


class Referee:
    def __init__(self, plan: Plan, tally: Tally, spawn: Spawn) -> None:
        self.plan = plan
        self.rules = rules_named(plan.rules)
        self.tally = tally
        self.spawn = spawn
        self.stopwatch = Stopwatch(tally, plan.think)
        self.tables: dict[str, Table] = {}
        """Those followed, and those just left: a failover can bring back one that has had its verdict."""
        self.open: dict[str, Table] = {}
        """Those that await a verdict."""
        self.roster: dict[str, Attendant] = {}
        """Our players, by id."""
        self.deserters: set[str] = set()
        """Our players whose tokens the server has forgotten."""
        self.given_up: set[str] = set()
        self.stopping = False
        self.opened = asyncio.Event()
        self._clerk = Clerk(plan.servers, tally)
        self._served = 0
        self._left: deque[Table] = deque()

    def admit(self, attendant: Attendant, snapshot: Snapshot, seat: int | None) -> Table:
        table = self.tables.get(snapshot.game) or self._lay_table(snapshot)
        table.views[attendant] = View(table.case, seat)
        table.playing += 1
        if seat is not None:
            table.seated[seat] = attendant
        self._reopen(table)
        return table

    def dismiss(self, attendant: Attendant, table: Table) -> None:
        view = table.views.pop(attendant)
        table.playing -= view.outcome is None
        if view.seat is not None:
            table.seated.pop(view.seat, None)
        if table.case.game not in self.open:
            self._close(table)
        elif self._is_settled(table):
            self._judge_soon(table)

    def note_change(self, table: Table, was_over: bool, is_over: bool) -> None:
        """A view has seen the end, or a snapshot has taken the end back."""
        table.playing += was_over - is_over
        table.quiet = 0
        if not is_over:
            self._stop_judging(table)
            self._reopen(table)
        elif self._is_settled(table):
            self._judge_soon(table)

    def tick(self, seconds: float) -> None:
        """Let time pass for the games that are waiting on the server."""
        queue_moves, self._served = self._clerk.served > self._served, self._clerk.served
        tables, stall = list(self.open.values()), self.plan.stall
        # Frames wait while this runs, so it does next to nothing for a game that is going well.
        for table in tables:
            table.quiet += seconds
            if table.quiet > stall:
                self._look_into(table, queue_moves)
            elif self.deserters and not self.deserters.isdisjoint(table.players):
                self.end(table)
        self.tally.open_games = len(self.open)
        self.tally.in_play = len([table for table in self.open.values() if table.judging is None])

    def end(self, table: Table) -> None:
        """Have a player resign, whoever's turn it is."""
        if not table.resigning:
            table.resigning = True
            for player in list(table.seated.values()):
                player.wake(table)

    def vanish(self, table: Table) -> None:
        table.case.vanish()
        self._clear(table)

    def _lay_table(self, snapshot: Snapshot) -> Table:
        players = tuple(player.id for player in snapshot.players)
        ours = [player in self.roster for player in players]
        table = Table(Case(snapshot, self.rules, ours, self.tally), players)
        if self.plan.stagger and self.tally.counts[Count.GAMES_STARTED] < self.plan.games:
            table.move_limit = random.randint(1, _USUAL_MOVES)
        self.tally.counts[Count.GAMES_STARTED] += 1
        self.tally.counts[Count.GAMES_WITH_STRANGERS] += table.strangers
        self.tables[snapshot.game] = self.open[snapshot.game] = table
        self.opened.set()
        self.opened.clear()
        return table

    def _is_settled(self, table: Table) -> bool:
        expected = sum(table.case.ours) - len(self.deserters.intersection(table.players))
        if table.playing or not table.views or len(table.seated) < expected:
            return False
        # After a rewind, a socket that is away may still believe in an ending that was taken back.
        first, *others = table.views.values()
        return not table.case.rewound or all(view.turns == first.turns for view in others)

    def _look_into(self, table: Table, queue_moves: bool) -> None:
        strangers_turn = table.turn is not None and not table.case.ours[table.turn] and not table.resigning
        if table.thinking or (table.queued and queue_moves) or (strangers_turn and not table.ended):
            table.quiet = 0
        elif table.quiet > 2 * self.plan.stall:
            self._give_up(table)
        elif table.ended or table.judging is not None:
            self._judge_soon(table)
        else:
            text = f"nothing came for {self.plan.stall:g} s after event {table.furthest}"
            table.case.blame(Fault.STALLED_GAMES, None, text)
            self.end(table)

    def _give_up(self, table: Table) -> None:
        cause = "its record could not be fetched" if table.ended else "it could not be brought to an end"
        table.case.blame(Fault.UNREFEREED_GAMES, None, cause)
        self.given_up.add(table.case.game)
        for view in table.views.values():
            if view.outcome is None:
                self.stopwatch.give_up(table, view)
        self._clear(table)

    def _clear(self, table: Table) -> None:
        self._stop_judging(table)
        self.open.pop(table.case.game, None)
        for attendant in list(table.views):
            attendant.leave(table)
        self.tables.pop(table.case.game, None)

    def _close(self, table: Table) -> None:
        self.open.pop(table.case.game, None)
        if not table.views:
            self._left.append(table)
        if len(self._left) > _LEFT_GAMES_KEPT:
            oldest = self._left.popleft()
            game = oldest.case.game
            if self.tables.get(game) is oldest and not oldest.views and game not in self.open:
                del self.tables[game]

    def _reopen(self, table: Table) -> None:
        """A player who had left the game behind must come back, or the tester would stall it itself."""
        game = table.case.game
        if game not in self.open:
            self.open[game] = table
            table.quiet = 0
            for seat, player in enumerate(table.players):
                if seat not in table.seated and player in self.roster and player not in self.deserters:
                    self.roster[player].recall(game)

    def _judge_soon(self, table: Table) -> None:
        if table.judging is None and table.case.game in self.open:
            table.judging = self.spawn(self._judge(table))

    def _stop_judging(self, table: Table) -> None:
        if table.judging is not None:
            table.judging.cancel()
            table.judging = None

    async def _judge(self, table: Table) -> None:
        # A node that has just sent the ending is likelier than the others to be up.
        ended = (attendant for attendant, view in table.views.items() if view.outcome is not None)
        nearest = next((attendant.server for attendant in ended), self.plan.servers[0])
        record = await self._clerk.fetch(table, nearest)
        table.judging = None
        if record is None:
            self.vanish(table)
            return
        if table.case.check_record(record):
            self._compare_views(table, record)
        self._count(table, record)
        self._close(table)
        for attendant, view in list(table.views.items()):
            if view.outcome is None:
                attendant.leave(table)
            else:
                attendant.wake(table)

    def _compare_views(self, table: Table, record: Record) -> None:
        turns = list(record.turns)
        for attendant, view in table.views.items():
            if view.turns == turns and view.outcome == record.outcome:
                # Later comparisons are then of the same objects, and quick.
                turns = view.turns
            else:
                how = (
                    "never saw the end" if view.outcome is None else "ended with another game than the record"
                )
                table.case.blame(Fault.DISAGREEING_CLIENTS, id(attendant), f"{view} {how}")
        for seat in (0, 1):
            absent = table.case.ours[seat] and seat not in table.seated
            if absent and table.verdict is None and table.players[seat] not in self.deserters:
                table.case.blame(Fault.DISAGREEING_CLIENTS, seat, f"seat {seat} was never told of the game")

    def _count(self, table: Table, record: Record) -> None:
        """A second verdict replaces the first."""
        shots = sum(len(turn.shots) for turn in record.turns)
        # A stranger who lets the clock run out says nothing about the server.
        ending = "" if table.strangers else str(record.outcome.reason)
        for sign, verdict in ((-1, table.verdict), (1, (shots, len(table.views), ending))):
            if verdict is not None:
                self.tally.counts[Count.GAMES_REFEREED] += sign
                self.tally.counts[Count.SHOTS_REFEREED] += sign * verdict[0]
                self.tally.counts[Count.CLIENTS_CHECKED] += sign * verdict[1]
                self.tally.endings[verdict[2]] += sign
                table.verdict = verdict
