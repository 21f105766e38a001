"""A second look at the games that had their verdict just before a failover, which may have undone them."""

import asyncio
from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

from battleship_client.loadtest.checks.game_checker import aim_of
from battleship_client.loadtest.checks.record_fetcher import RecordFetcher
from battleship_client.loadtest.checks.tracked_game import TrackedGame
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Count, Fault, Stats
from battleship_client.sdk import http
from battleship_shared import ErrorCode
from battleship_shared.protocol.messages import Snapshot
from battleship_shared.record.record import Turn
from battleship_shared.record.turns import turns_of

_MOST_GAMES = 2000


class _Verdict(NamedTuple):
    at: float
    tracked: TrackedGame
    turns: Sequence[Turn]


class Rechecker:
    """No socket may follow such a game any more, so nothing else would show its loss."""

    def __init__(self, plan: Plan, stats: Stats, records: RecordFetcher) -> None:
        self.suspects: deque[_Verdict] = deque(maxlen=_MOST_GAMES)
        self._recent: deque[_Verdict] = deque(maxlen=_MOST_GAMES)
        self._plan = plan
        self._stats = stats
        self._records = records
        self._signs = 0

    def note_verdict(self, tracked: TrackedGame, turns: Sequence[Turn]) -> None:
        self._recent.append(_Verdict(perf_counter(), tracked, turns))

    def tick(self) -> None:
        stats = self._stats
        signs = stats.counts[Count.REWINDS] + stats.counts[Count.GUESTS_LOST]
        signs += stats.faults[Fault.VANISHED_GAMES] + stats.errors[ErrorCode.UNAVAILABLE]
        if signs > self._signs:
            self._signs = signs
            self.suspects.extend(self._recent)
            self._recent.clear()
        while self._recent and perf_counter() - self._recent[0].at > self._plan.stall:
            self._recent.popleft()

    def is_due(self, stopping: bool) -> bool:
        """During the run it waits until the outage must be over, and so adds nothing to the recovery."""
        return bool(self.suspects) and (
            stopping or perf_counter() - self.suspects[0].at > 2 * self._plan.stall
        )

    async def check_next(self) -> None:
        _, tracked, turns = self.suspects.popleft()
        try:
            async with asyncio.timeout(self._plan.stall):
                game = await self._records.fetch(tracked, self._plan.servers[0], http.look_up)
        except TimeoutError:
            tracked.checker.add_fault(Fault.UNREFEREED_GAMES, None, "it could not be fetched after an outage")
            self.suspects.clear()
            return
        if not isinstance(game, Snapshot):
            tracked.checker.note_vanished()
            return
        kept = turns_of(game.moves, game.shots)
        for index, turn in enumerate(turns):
            if index >= len(kept) or aim_of(0, kept[index]) != aim_of(0, turn):
                tracked.checker.note_rewind(index + 1, turns[index:])
                break
