"""A run's figures over time."""

from collections.abc import Sequence

from battleship_client.loadtest.report.stats import Count, Stats
from battleship_client.loadtest.report.status import Json, RunStatus
from battleship_client.loadtest.report.timings import Timings

_SPARSER_AFTER = 500
_PERCENTILES = {"p50_ms": 50, "p90_ms": 90, "p99_ms": 99}


class Interval:
    """What one process has done since the last point. Rates go by its own clock, as its news comes late."""

    def __init__(self) -> None:
        self._latency = Timings()
        self._first = self._last = Stats()

    def add(self, stats: Stats) -> None:
        self._latency.merge(stats.recent)
        self._last = stats

    def close(self, latency: Timings) -> tuple[float, float]:
        """Add its latencies to those, give its shots and errors a second, and begin the next interval."""
        first, last = self._first, self._last
        latency.merge(self._latency)
        self._first, self._latency = last, Timings()
        seconds = last.sent_at - first.sent_at
        if seconds <= 0:
            return 0, 0
        shots = last.counts[Count.SHOTS_ANNOUNCED] - first.counts[Count.SHOTS_ANNOUNCED]
        return shots / seconds, (last.errors.total() - first.errors.total()) / seconds


def pause_at(elapsed: float) -> float:
    """The seconds between points. They grow, so that a day's run has about 3,000."""
    return max(1, elapsed / _SPARSER_AFTER)


def is_due(series: Sequence[Json], elapsed: float) -> bool:
    last: float = series[-1]["seconds"] if series else 0
    return elapsed - last >= pause_at(elapsed)


def point(run: RunStatus, intervals: Sequence[Interval]) -> Json:
    latency = Timings()
    shots, errors = map(sum, zip(*(interval.close(latency) for interval in intervals), strict=True))
    percentiles = {name: latency.percentile(percent) for name, percent in _PERCENTILES.items()}
    return {
        "seconds": round(run.elapsed, 2),
        "phase": str(run.phase),
        "in_play": run.stats.in_play,
        "waiting": run.stats.waiting,
        "shots_per_second": round(shots, 1),
        "errors_per_second": round(errors, 1),
        **{name: value and round(value, 2) for name, value in percentiles.items()},
    }
