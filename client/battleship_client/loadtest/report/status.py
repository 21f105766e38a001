"""Where a run stands, across all its processes."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Stats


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
