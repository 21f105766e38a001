"""The arena's results as text."""

import math
from collections import Counter
from collections.abc import Sequence

from battleship_client.bots.arena.standings import Estimate, Report, Standing
from battleship_client.cli.text.layout import count, table

_BIN = 5
_BAR = 16
_SIDE_BY_SIDE = 3


def describe(report: Report) -> str:
    fleets = "their own fleets" if report.own_fleets else "the same fleets for both"
    stopped = "" if report.complete else "Stopped early.\n"
    parts = [
        f"{stopped}{count(report.games, 'game')} by {report.rules} rules, {fleets}, seed {report.seed}.",
        _standings(report.bots),
        _verdict(report) if len(report.bots) == 2 else _cross_table(report),
        *_histograms([bot for bot in report.bots if bot.histogram]),
        *(
            f"{bot.name} was at fault in {count(fault.games, 'game')}:\n{fault.message}"
            for bot in report.bots
            for fault in bot.faults
        ),
    ]
    return "\n\n".join(parts)


def _standings(bots: Sequence[Standing]) -> str:
    rows = [["", "bot", "wins", "win rate (95% CI)", "mean shots (95% CI)", "faults"]]
    for rank, bot in enumerate(bots, 1):
        rate, shots = _interval(bot.win_rate, ".1%"), _interval(bot.mean_shots, ".2f")
        faults = sum(fault.games for fault in bot.faults)
        rows.append([str(rank), bot.name, str(bot.wins), rate, shots, str(faults)])
    return table(rows)


def _interval(estimate: Estimate | None, style: str) -> str:
    if estimate is None:
        return "-"
    value = format(estimate.value, style)
    return value if estimate.low is None else f"{value} ({estimate.low:{style}} to {estimate.high:{style}})"


def _verdict(report: Report) -> str:
    best, other = report.bots
    if best.win_rate and (best.win_rate.low or 0) > 0.5:
        return f"{best.name} beats {other.name}, by more than chance explains."
    return "These games do not show that either is better."


def _cross_table(report: Report) -> str:
    rates = {}
    for match in report.matches:
        for names, wins in zip((match.bots, match.bots[::-1]), match.wins, strict=True):
            rates[names] = f"{wins / match.games:.0%}" if match.games else "-"
    rows = [["", "win rate against", *(str(rank) for rank in range(1, len(report.bots) + 1))]]
    for rank, bot in enumerate(report.bots, 1):
        rows.append([str(rank), bot.name, *(rates.get((bot.name, other.name), "-") for other in report.bots)])
    return table(rows)


def _histograms(bots: Sequence[Standing]) -> list[str]:
    """All to one scale, a few bots abreast."""
    shares = [_shares(bot) for bot in bots]
    tallest = max((share for each in shares for share in each.values()), default=1)
    blocks = []
    for start in range(0, len(bots), _SIDE_BY_SIDE):
        group = shares[start : start + _SIDE_BY_SIDE]
        rows = [["shots", *(bot.name for bot in bots[start : start + _SIDE_BY_SIDE])]]
        for index in range(min(map(min, group)), max(map(max, group)) + 1):
            bars = (_bar(each.get(index, 0), tallest) for each in group)
            rows.append([f"{index * _BIN + 1}-{(index + 1) * _BIN}", *bars])
        blocks.append(table(rows))
    return blocks


def _shares(bot: Standing) -> dict[int, float]:
    bins: Counter[int] = Counter()
    for shots, games in bot.histogram.items():
        bins[(shots - 1) // _BIN] += games
    return {index: games / bins.total() for index, games in bins.items()}


def _bar(share: float, tallest: float) -> str:
    if not share:
        return ""
    return f"{'<1%' if share < 0.01 else f'{share:.0%}':>4} {'#' * math.floor(_BAR * share / tallest + 0.5)}"
