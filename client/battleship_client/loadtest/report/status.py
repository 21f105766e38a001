"""Where a run stands, across all its processes."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any

from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Stats

Json = dict[str, Any]


class Phase(StrEnum):
    STARTING = auto()
    RUNNING = auto()
    ENDING = auto()


@dataclass
class RunStatus:
    plan: Plan
    phase: Phase = Phase.STARTING
    stats: Stats = field(default_factory=Stats)
    interrupts: int = 0
    all_in_play_after: float | None = None
    elapsed: float = 0.0
    date: datetime = field(default_factory=lambda: datetime.now(UTC))
    series: list[Json] = field(default_factory=list)
    server_metrics: dict[str, list[Json]] = field(default_factory=dict)
    """A series for each server that gives its metrics."""
