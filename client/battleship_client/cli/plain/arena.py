"""`battleship arena`: progress and faults on stderr, and the report on stdout."""

import contextlib
import sys
from collections.abc import Sequence

import msgspec
import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from battleship_client.bots import BotError
from battleship_client.bots.arena.duel import Terms
from battleship_client.bots.arena.standings import Standings
from battleship_client.bots.arena.tournament import examine, play_all
from battleship_client.cli.errors import BadOption, Problem
from battleship_client.cli.plain.arena_report import describe
from battleship_client.cli.text.layout import printable


def run(specs: Sequence[str], terms: Terms, processes: int, *, as_json: bool) -> None:
    standings = Standings(specs, terms)
    stop: Exception | None = None
    try:
        _examine(specs, terms)
        _play(specs, terms, processes, standings)
    except KeyboardInterrupt:
        stop = typer.Exit(130)
    except BotError as fault:
        stop = Problem(str(fault))
    report = standings.report()
    if as_json:
        print(msgspec.json.format(msgspec.json.encode(report)).decode())
    elif report.games:
        print(printable(describe(report)))
    if stop is not None:
        raise stop


def _examine(specs: Sequence[str], terms: Terms) -> None:
    """All of them, so that a class's broken files are found in one go."""
    faults = []
    for spec in dict.fromkeys(specs):
        try:
            if examine(spec).places_fleet and not terms.own_fleets:
                print(printable(f"{spec} places its own fleet only with --own-fleets."), file=sys.stderr)
        except BotError as fault:
            faults.append(str(fault))
    if faults:
        raise BadOption("\n".join(faults))


def _play(specs: Sequence[str], terms: Terms, processes: int, standings: Standings) -> None:
    console = Console(stderr=True)
    columns = ("Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with (
        Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty()) as progress,
        contextlib.closing(play_all(specs, terms, processes)) as duels,
    ):
        bar = progress.add_task("", total=standings.total)
        for match, duel in duels:
            # At once, so that its author need not sit through the rest.
            for fault in standings.add(match, duel):
                console.out(printable(str(fault)), highlight=False)
            progress.advance(bar)
