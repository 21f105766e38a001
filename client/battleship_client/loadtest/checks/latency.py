"""How long moves take to reach each socket."""

from time import perf_counter

from battleship_client.loadtest.checks.tracked_game import TrackedGame
from battleship_client.loadtest.checks.view import View
from battleship_client.loadtest.report.stats import Role, Stats

_SHORTEST_PACE = 0.001
_SHORTEST_FREEZE = 0.1


class LatencyRecorder:
    def __init__(self, stats: Stats, think: float) -> None:
        self._stats = stats
        self._think = think
        self._pace: float | None = None

    def calibrate(self) -> None:
        """Learn how often a game fires when nothing holds it up."""
        if (usual := self._stats.window.latency[Role.SHOOTER].percentile(50)) is not None:
            self._pace = max(self._think + usual / 1000, _SHORTEST_PACE)

    def time(self, tracked: TrackedGame, view: View, number: int, by: int | None, now: float) -> None:
        """Move `number`, by that seat, has reached this view."""
        sent_at = tracked.sent_at(number)
        if sent_at is None:
            return
        seconds = now - sent_at
        if view.seat is None:
            # A game waits for its players only.
            role, held = Role.SPECTATORS, min(seconds, tracked.held)
        else:
            role = Role.SHOOTER if view.seat == by else Role.OPPONENT
            held = tracked.held = seconds
        window = self._stats.window
        window.latency[role].add(seconds)
        if role is Role.SHOOTER:
            self._stats.recent.add(seconds)
        if self._pace is not None and held > max(2 * self._pace, _SHORTEST_FREEZE):
            window.held_back[role].add_held_back(seconds, held, self._pace)
            if role is Role.SHOOTER:
                self._stats.recent.add_held_back(seconds, held, self._pace)

    def give_up(self, tracked: TrackedGame, view: View) -> None:
        """A move that never arrived took at least this long, and must not be left out for being too slow."""
        if view.seq == tracked.last_seq:
            self.time(tracked, view, view.seq + 1, tracked.turn, perf_counter())
