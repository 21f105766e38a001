"""The arena's results for a spreadsheet: a row for each bot."""

from battleship_client.bots.arena.duel import Terms
from battleship_client.bots.arena.standings import Estimate, Report
from battleship_client.cli.plain.arena.report import rerun_command, win_rates
from battleship_client.cli.text.layout import printable
from battleship_shared.spreadsheet import Cell, to_csv

_HEADINGS = (
    *("rank", "bot", "source", "loaded", "games", "wins"),
    *("win rate", "win rate low", "win rate high", "mean shots", "mean shots low", "mean shots high"),
    *("faults", "first fault", "rerun", "rules", "seed", "complete"),
)


def sheet(report: Report, terms: Terms) -> bytes:
    rates, rivals = win_rates(report), [bot.name for bot in report.bots if bot.loaded]
    rows: list[list[Cell]] = [[*_HEADINGS, *(f"against {name}" for name in rivals)]]
    for rank, bot in enumerate(report.bots, 1):
        first = next(iter(bot.faults), None)
        rows.append(
            [
                *(rank if bot.loaded else None, bot.name, bot.source, _yes(bot.loaded), bot.games, bot.wins),
                *_cells(bot.win_rate),
                *_cells(bot.mean_shots),
                sum(fault.games for fault in bot.faults),
                printable(first.message) if first else None,
                rerun_command(bot.source, first, terms) if first else None,
                *(report.rules, report.seed, _yes(report.complete)),
                *(rates.get((bot.name, name)) for name in rivals),
            ]
        )
    return to_csv(rows)


def _cells(estimate: Estimate | None) -> tuple[Cell, ...]:
    return (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"
