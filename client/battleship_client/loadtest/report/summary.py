"""A run's findings, in the form that `--json` prints. docs/load-testing.md explains every key."""

import dataclasses
import math
from typing import Any

from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Count, Fault, Role, Stats, Window
from battleship_client.loadtest.report.status import RunStatus
from battleship_client.loadtest.report.timings import BOUNDS, Timings
from battleship_shared.record.entries import Reason

Json = dict[str, Any]

FORMAT = 1
PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p999": 99.9}
_BUSY_CPU = 0.85
_NOTABLE_LAG_MS = 20


def report(run: RunStatus) -> Json:
    plan, stats = run.plan, run.stats
    counts, window = stats.counts, stats.window
    latency = {str(role): _summary(corrected(window, role)) for role in Role}
    worst_p99 = max(each["p99"] or 0 for each in latency.values())
    failures = _failures(run, worst_p99)
    seconds = window.seconds or math.inf
    return {
        "format": FORMAT,
        "passed": not failures,
        "failures": failures,
        "plan": _plan(plan),
        "interrupted": run.interrupts > 0,
        "seconds": {
            "until_all_in_play": _rounded(run.all_in_play_after),
            "measured": _rounded(window.seconds),
            "total": _rounded(run.elapsed),
        },
        "games": {
            "started": counts[Count.GAMES_STARTED],
            "refereed": counts[Count.GAMES_REFEREED],
            "unfinished": stats.open_games,
            "with_strangers": counts[Count.GAMES_WITH_STRANGERS],
            "per_second": _rounded(window.games / seconds),
            "endings": {str(reason): stats.endings[reason] for reason in Reason},
        },
        "shots": {
            "announced": counts[Count.SHOTS_ANNOUNCED],
            "refereed": counts[Count.SHOTS_REFEREED],
            "per_second": _rounded(window.shots / seconds),
        },
        "faults": {str(fault): stats.faults[fault] for fault in Fault},
        "examples": [{"fault": str(fault), "text": text} for fault, text in stats.examples],
        "rewinds": counts[Count.REWINDS],
        "clients_checked": counts[Count.CLIENTS_CHECKED],
        "clock": {
            "shots": counts[Count.CLOCK_SHOTS],
            "timeout": stats.endings[Reason.TIMEOUT],
            "aborted": stats.endings[Reason.ABORTED],
        },
        "connections": {
            "own_drops": counts[Count.OWN_DROPS],
            "other_drops": counts[Count.OTHER_DROPS],
            "reconnects": counts[Count.RECONNECTS],
            "guests_lost": counts[Count.GUESTS_LOST],
        },
        "errors": dict(sorted(stats.errors.items())),
        "last_trouble": stats.trouble or None,
        "unknown_fields": dict(sorted(stats.unknown_fields.items())),
        "latency_ms": latency,
        "raw_latency_ms": {str(role): _summary(window.latency[role]) for role in Role},
        "match_ms": _summary(stats.match),
        "resume_ms": {"own_drops": _summary(stats.own_resume), "other_drops": _summary(stats.other_resume)},
        "generator": _generator(stats, worst_p99),
    }


def corrected(window: Window, role: Role) -> Timings:
    timings = Timings()
    timings.merge(window.latency[role])
    timings.merge(window.held_back[role])
    return timings


def _failures(run: RunStatus, worst_p99: float) -> list[str]:
    stats, limit = run.stats, run.plan.max_p99
    others = {
        "max_p99": limit is not None and worst_p99 > limit,
        "nothing_refereed": not stats.counts[Count.SHOTS_REFEREED],
        "never_all_in_play": run.all_in_play_after is None and not (run.interrupts or stats.own_fault),
        "cut_short": not stats.done and not stats.own_fault,
        "generator_fault": bool(stats.own_fault),
    }
    return [str(fault) for fault in Fault if stats.faults[fault]] + [name for name in others if others[name]]


def _generator(stats: Stats, worst_p99: float) -> Json:
    """A frame can wait in the tester for as long as its event loop lags, and that is in every latency."""
    window = stats.window
    cpu = window.cpu_seconds / window.seconds if window.seconds else 0
    lag = window.lag.percentile(99) or 0
    return {
        "bottleneck": cpu >= _BUSY_CPU or lag >= max(_NOTABLE_LAG_MS, worst_p99 / 2),
        "cpu": _rounded(cpu),
        "lag_ms": _summary(window.lag),
        "fault": stats.own_fault or None,
    }


def _plan(plan: Plan) -> Json:
    return dataclasses.asdict(plan) | {"servers": [server.url for server in plan.servers]}


def _summary(timings: Timings) -> Json:
    return {
        "count": timings.count,
        **{name: _rounded(timings.percentile(percent)) for name, percent in PERCENTILES.items()},
        "max": _rounded(timings.percentile(100)),
        "histogram": [
            {"up_to": None if bound == math.inf else bound, "count": round(count)}
            for bound, count in zip(BOUNDS, timings.bars, strict=True)
        ],
    }


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 2)
