"""Comparing a run with the JSON report of an earlier one."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from battleship_client.loadtest.report.status import Json
from battleship_client.loadtest.report.summary import FORMAT, fail

_LOAD_OPTIONS = ("games", "spectators", "think", "drop_rate", "bot", "rules", "stagger", "processes")
_NOISE_MS = 2
_Figure = Annotated[float, Meta(ge=0, le=1e12)]


class _Shots(Struct):
    per_second: _Figure


class _Timings(Struct):
    p50: _Figure | None
    p99: _Figure | None


class _Limit(Struct):
    games: _Figure | None


class Baseline(Struct):
    """The part of a report that is compared. Those of release 1.0 have no more than the required fields."""

    format: int
    passed: bool
    plan: dict[str, Any]
    shots: _Shots
    latency_ms: dict[str, _Timings]
    limit: _Limit | None = None
    date: str | None = None
    label: str | None = None
    server_version: str | None = None


def parse_baseline(content: bytes) -> Baseline:
    try:
        # Unlike msgspec, `json` also reads the UTF-16 and the byte order marks that Windows writes.
        baseline = msgspec.convert(json.loads(content), Baseline)
    except (ValueError, RecursionError) as fault:
        raise ValueError(f"that is not a report from `loadtest --json` ({fault}).") from None
    if baseline.format != FORMAT:
        raise ValueError(f"that report has format {baseline.format}, and this version reads {FORMAT}.")
    if not baseline.shots.per_second or (baseline.limit and not baseline.limit.games):
        raise ValueError("that run measured nothing to compare with.")
    return baseline


def compare(findings: Json, baseline: Baseline, max_regression: float | None) -> None:
    """Fill in the report's `baseline`, and fail it if a figure is worse by more than that share."""
    now = msgspec.convert(findings, Baseline)
    old, new = _figures(baseline), _figures(now)
    figures = [
        _figure(name, old[name], new[name], max_regression) for name in old if name in new and old[name]
    ]
    options = [name for name in _LOAD_OPTIONS if not (name in ("games", "spectators") and now.limit)]
    findings["baseline"] = {
        "date": baseline.date,
        "label": baseline.label,
        "server_version": baseline.server_version,
        "passed": baseline.passed,
        "max_regression": max_regression,
        "other_options": [name for name in options if baseline.plan.get(name) != now.plan[name]],
        "figures": figures,
    }
    if any(figure["regressed"] for figure in figures):
        fail(findings, "regression")


def _figures(report: Baseline) -> dict[str, float]:
    if report.limit:
        # Two searches end at different loads, whose rates and latencies say nothing of each other.
        return {"limit_games": report.limit.games or 0}
    figures = {"shots_per_second": report.shots.per_second}
    for role, timings in report.latency_ms.items():
        if timings.p50 is not None and timings.p99 is not None:
            figures |= {f"{role}_p50_ms": timings.p50, f"{role}_p99_ms": timings.p99}
    return figures


def _figure(name: str, before: float, now: float, max_regression: float | None) -> Json:
    change = now / before - 1
    worse_by = (change if now - before > _NOISE_MS else 0) if name.endswith("_ms") else -change
    regressed = max_regression is not None and round(worse_by, 4) > max_regression
    return {"name": name, "before": before, "now": now, "change": round(change, 4), "regressed": regressed}
