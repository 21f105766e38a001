"""A load test's progress and its report."""

import json
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import typer

from battleship_client.cli.errors import BadOption
from battleship_client.cli.plain.loadtest_report import describe
from battleship_client.cli.text.layout import count, printable
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.baseline import Baseline, compare
from battleship_client.loadtest.report.page import page
from battleship_client.loadtest.report.stats import Count, Role
from battleship_client.loadtest.report.status import Json, Phase
from battleship_client.loadtest.report.summary import corrected, report
from battleship_client.loadtest.run.coordinator import Run
from battleship_client.loadtest.run.find_limit import Search, find_limit
from battleship_client.loadtest.run.open_files import raise_open_file_limit


@dataclass(frozen=True)
class Reporting:
    """Each field is the flag of the same name."""

    json: bool
    label: str | None
    json_file: Path | None
    report: Path | None
    baseline: Baseline | None
    max_regression: float | None


def run(plan: Plan, search: Search | None, reporting: Reporting) -> None:
    try:
        raise_open_file_limit(plan.shares()[0].sockets)
    except ValueError as fault:
        raise BadOption(str(fault)) from None
    if search:
        findings = find_limit(plan, search, partial(_run_step, reporting=reporting))
    else:
        findings = _run_once(plan, reporting)
    own_fault = findings["generator"]["fault"]
    if own_fault:
        print(printable(own_fault), file=sys.stderr)
    elif reporting.baseline:
        compare(findings, reporting.baseline, reporting.max_regression)
    # A tester that broke down before it played has nothing to put in the place of an earlier report.
    played = findings["games"]["started"] or not own_fault
    unsaved = _save(findings, reporting) if played else []
    if reporting.json:
        print(json.dumps(findings, indent=2))
    elif played:
        print(printable(describe(findings)))
    if unsaved:
        raise BadOption(" ".join(unsaved))
    raise typer.Exit(2 if own_fault else 0 if findings["passed"] else 1)


def _run_once(plan: Plan, reporting: Reporting) -> Json:
    test, progress = Run(plan), _Progress(reporting.json)
    test.execute(progress.show)
    progress.clear()
    return report(test, reporting.label)


def _run_step(plan: Plan, reporting: Reporting) -> Json:
    if not reporting.json:
        print(f"Trying {count(plan.games, 'game')} at once.", file=sys.stderr)
    return _run_once(plan, reporting)


def _save(findings: Json, reporting: Reporting) -> list[str]:
    """Write each file that can be written, and say what kept the others from it."""
    unsaved = []
    as_json = partial(json.dumps, indent=2)
    for path, render in ((reporting.json_file, as_json), (reporting.report, page)):
        try:
            if path:
                path.write_text(render(findings) + "\n", encoding="utf-8", errors="replace")
        except OSError as fault:
            unsaved.append(f"Cannot write {path}: {fault.strerror}.")
    return unsaved


class _Progress:
    """One line that is redrawn on a terminal; anywhere else, a new line each time."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._redraws = sys.stderr.isatty() and not as_json
        self._width = 0
        self._shots, self._at, self._rate = 0, 0.0, 0
        self._trouble = ""
        self._interrupted = False

    def show(self, run: Run) -> None:
        figures = self._figures(run)
        if self._as_json:
            print(json.dumps(figures), file=sys.stderr)
            return
        if run.phase is Phase.STARTING and run.stats.trouble and not self._trouble:
            self._trouble = run.stats.trouble
            self.clear()
            print(printable(f"{self._trouble} Still trying."), file=sys.stderr)
        if run.interrupts and not self._interrupted:
            self._interrupted = True
            self.clear()
            print("Ending the games. Press Ctrl-C again for the report at once.", file=sys.stderr)
        line = _line(figures)
        if self._redraws:
            line = line[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line.ljust(self._width)}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        else:
            print(line, file=sys.stderr)

    def clear(self) -> None:
        if self._width:
            # Two more, for the ^C that a terminal echoes.
            print(f"\r{' ' * (self._width + 2)}\r", end="", file=sys.stderr, flush=True)
            self._width = 0

    def _figures(self, run: Run) -> Json:
        stats = run.stats
        shots = stats.counts[Count.SHOTS_ANNOUNCED]
        if run.elapsed - self._at >= 0.5:
            self._rate = round((shots - self._shots) / (run.elapsed - self._at))
            self._shots, self._at = shots, run.elapsed
        p99 = corrected(stats.window, Role.SHOOTER).percentile(99)
        return {
            "phase": str(run.phase),
            "seconds": round(run.elapsed, 2),
            "games": run.plan.games,
            "in_play": stats.in_play,
            "connected": stats.connected,
            "refereed": stats.counts[Count.GAMES_REFEREED],
            "shots": shots,
            "shots_per_second": self._rate,
            "p99_ms": None if p99 is None else round(p99, 2),
            "faults": stats.faults.total(),
        }


def _line(figures: Json) -> str:
    p99 = "" if figures["p99_ms"] is None else f", p99 {figures['p99_ms']:,.0f} ms"
    return (
        "{seconds:3.0f} s {phase}: {in_play:,} in play, {refereed:,} refereed, {shots_per_second:,} shots/s"
        "{p99}, {faults:,} faults"
    ).format(p99=p99, **figures)
