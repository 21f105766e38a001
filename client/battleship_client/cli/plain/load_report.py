"""A load test's report, for people."""

import textwrap

from battleship_client.cli.text.layout import table
from battleship_client.loadtest.report.summary import PERCENTILES, Json

_BAR = 14
_COLUMNS = 100
_FAILURES = {
    "nothing_refereed": "no shot was refereed",
    "never_all_in_play": "not all the games and spectators got going",
    "cut_short": "stopped before every game had its verdict",
    "generator_fault": "the tester or its bot broke down, which says nothing about the server",
}


def describe(report: Json) -> str:
    parts = [_totals(report), _percentiles(report), _histogram(report), _faults(report), _verdict(report)]
    return "\n\n".join(filter(None, parts))


def _totals(report: Json) -> str:
    games, shots, links = report["games"], report["shots"], report["connections"]
    rows = [
        ["Measured", f"{report['seconds']['measured']:,.1f} s, {report['plan']['games']:,} games at once"],
        ["Shots", f"{shots['per_second']:,.1f} a second; {shots['refereed']:,} refereed"],
        [
            "Games",
            f"{games['per_second']:,.1f} a second; {games['refereed']:,} of {games['started']:,} refereed",
        ],
        ["Endings", _counts(games["endings"])],
        ["Clock", _counts({"shots fired": report["clock"]["shots"]})],
        ["Sockets", _counts(links)],
        ["Rewinds", f"{report['rewinds']:,}" if report["rewinds"] else ""],
        ["Errors", _counts(report["errors"], words=False)],
        ["Unknown", _counts(report["unknown_fields"], words=False)],
    ]
    return table([row for row in rows if row[1]])


def _percentiles(report: Json) -> str:
    timings = {
        **report["latency_ms"],
        "time to match": report["match_ms"],
        "resume, own drops": report["resume_ms"]["own_drops"],
        "resume, other drops": report["resume_ms"]["other_drops"],
    }
    rows = [
        f"{name:20}{each['count']:>11,}" + "".join(f"{each[key]:>10,.1f}" for key in (*PERCENTILES, "max"))
        for name, each in timings.items()
        if each["count"]
    ]
    heads = "".join(f"{head:>10}" for head in (*(f"p{percent:g}" for percent in PERCENTILES.values()), "max"))
    return "\n".join([f"{'Milliseconds':20}{'count':>11}{heads}", *rows]) if rows else ""


def _histogram(report: Json) -> str:
    roles = {role: each for role, each in report["latency_ms"].items() if each["count"]}
    bars = list(zip(*(each["histogram"] for each in roles.values()), strict=True))
    used = [index for index, row in enumerate(bars) if any(bar["count"] for bar in row)]
    if not used:
        return ""
    rows = [["Up to", *roles]]
    for row in bars[used[0] : used[-1] + 1]:
        shares = (bar["count"] / each["count"] for bar, each in zip(row, roles.values(), strict=True))
        rows.append([f"{row[0]['up_to']:>6,} ms" if row[0]["up_to"] else "   longer", *map(_bar, shares)])
    return table(rows)


def _bar(share: float) -> str:
    if not share:
        return ""
    return f"{'<0.1%' if share < 0.0005 else f'{share:.1%}':>6} {'#' * round(share * _BAR)}"


def _faults(report: Json) -> str:
    cells = [f"{count:,} {name.replace('_', ' ')}" for name, count in report["faults"].items()]
    cells += [""] * (-len(cells) % 3)
    rows = [cells[start : start + 3] for start in range(0, len(cells), 3)]
    return "\n".join([table(rows, gap=4), *(f"  {example['text']}" for example in report["examples"])])


def _verdict(report: Json) -> str:
    generator, lines = report["generator"], []
    lag = generator["lag_ms"]["p99"] or 0
    strain = f"it used {generator['cpu']:.0%} of a core, and ran {lag:,.0f} ms late at p99"
    if generator["bottleneck"]:
        lines.append(
            f"The load generator was the bottleneck: {strain}. The server may be faster than these figures "
            "say. Use more --processes, or another machine."
        )
    elif report["shots"]["announced"]:
        lines.append(f"The load generator kept up: {strain}.")
    if report["last_trouble"] and "never_all_in_play" in report["failures"]:
        lines.append(report["last_trouble"])
    if report["passed"]:
        lines.append(f"PASSED: all {report['clients_checked']:,} views of a game agreed with its record.")
    else:
        lines.append(f"FAILED: {'; '.join(_failure(name, report) for name in report['failures'])}.")
    return "\n".join(textwrap.fill(line, _COLUMNS, break_on_hyphens=False) for line in lines)


def _failure(name: str, report: Json) -> str:
    if name == "max_p99":
        return f"a p99 latency is above {report['plan']['max_p99']:g} ms"
    return _FAILURES.get(name) or name.replace("_", " ")


def _counts(counts: dict[str, int], words: bool = True) -> str:
    return ", ".join(
        f"{count:,} {name.replace('_', ' ') if words else name}" for name, count in counts.items() if count
    )
