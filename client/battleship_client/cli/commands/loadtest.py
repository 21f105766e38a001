"""`battleship loadtest`"""

import math
from typing import Annotated

from typer import Option

from battleship_client import DEFAULT_SERVER
from battleship_client.cli.errors import BadOption
from battleship_client.cli.options import JoinCodeOption, RulesOption, read_rules, read_server
from battleship_client.loadtest.plan import Plan


def loadtest(
    server: Annotated[
        list[str] | None,
        Option(
            envvar="BATTLESHIP_SERVER",
            metavar="URL",
            help=f"The server; repeat it for each node.  [default: {DEFAULT_SERVER}]",
        ),
    ] = None,
    join_code: JoinCodeOption = None,
    games: Annotated[int, Option(min=1, metavar="N", help="How many games are in play at once.")] = 10,
    duration: Annotated[
        float, Option(min=0, metavar="S", help="How long to play once all games are in play.")
    ] = 10,
    spectators: Annotated[
        int, Option(min=0, metavar="N", help="Spectators in all, spread over the games.")
    ] = Plan.spectators,
    think: Annotated[float, Option(min=0, metavar="S", help="The mean pause before a move.")] = Plan.think,
    ramp: Annotated[float, Option(min=0, metavar="S", help="Spread the start over this long.")] = Plan.ramp,
    drop_rate: Annotated[
        float, Option(min=0, max=1, metavar="P", help="The chance, at each move, that a socket is cut.")
    ] = Plan.drop_rate,
    bot: Annotated[str, Option(metavar="BOT", help="The bot that plays every seat.")] = Plan.bot,
    rules: RulesOption = None,
    listed: Annotated[bool, Option("--listed", help="Play in public, so that people can watch.")] = False,
    stagger: Annotated[
        bool, Option("--stagger", help="Resign each first game at a random move, so that games end steadily.")
    ] = False,
    processes: Annotated[
        int, Option(min=1, metavar="N", help="Share the games among this many processes.")
    ] = Plan.processes,
    stall: Annotated[
        float, Option(min=0.5, metavar="S", help="A game that waits this long for the server has stalled.")
    ] = Plan.stall,
    heartbeat: Annotated[
        float, Option(min=0.1, metavar="S", help="The time between each socket's pings.")
    ] = Plan.heartbeat,
    max_p99: Annotated[
        float | None, Option("--max-p99", min=0, metavar="MS", help="Fail if any p99 latency is above this.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the report, and the progress, as JSON.")] = False,
) -> None:
    """Load a server with bots, and referee every shot."""
    plan = Plan(
        servers=tuple(read_server(each, join_code) for each in server or [DEFAULT_SERVER]),
        games=games,
        duration=duration,
        spectators=spectators,
        think=think,
        ramp=ramp,
        drop_rate=drop_rate,
        bot=bot,
        rules=read_rules(rules).name,
        listed=listed,
        stagger=stagger,
        processes=processes,
        stall=stall,
        heartbeat=heartbeat,
        max_p99=max_p99,
    )
    _check(plan)
    from battleship_client.cli.plain import loadtest as mode

    mode.run(plan, as_json=json)


def _check(plan: Plan) -> None:
    for name, value in vars(plan).items():
        if isinstance(value, float) and not math.isfinite(value):
            raise BadOption(f"--{name.replace('_', '-')} needs a number, not {value}.")
    if plan.processes > plan.games:
        raise BadOption("--processes cannot be more than --games: a game's sockets share one process.")
    if plan.listed and plan.processes > 1:
        raise BadOption("--listed needs a single process: in public, the bots of several would meet.")
