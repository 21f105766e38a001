"""`battleship bot`"""

from typing import Annotated

from typer import Argument, Option

from battleship_client import DEFAULT_SERVER
from battleship_client.cli.errors import BadOption
from battleship_client.cli.options import ServerOption
from battleship_client.cli.plan import make_plan
from battleship_shared import RULE_SETS
from battleship_shared.game.rules import DEFAULT_RULE_SET
from battleship_shared.protocol.commands import Level, Opponent

_BOT_HELP = f"A Python file with aim(view), or one of random, {', '.join(Level)}."
_RULES_HELP = f"One of {', '.join(RULE_SETS)}.  [default: {DEFAULT_RULE_SET}]"
_LONGEST_THINK = 600


def bot(
    spec: Annotated[str, Argument(metavar="BOT", help=_BOT_HELP)],
    invite: Annotated[bool, Option("--invite", help="Open a game, and print its link.")] = False,
    join: Annotated[str | None, Option(metavar="CODE_OR_LINK", help="Join an invite.")] = None,
    pool: Annotated[
        str | None, Option(metavar="NAME", help="Be matched only with those who name the same pool.")
    ] = None,
    games: Annotated[int, Option(min=0, metavar="N", help="How many to play; 0 goes on until Ctrl-C.")] = 1,
    think: Annotated[float, Option(metavar="SECONDS", help="Pause before each move.")] = 0,
    rules: Annotated[str | None, Option(metavar="NAME", help=_RULES_HELP)] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="What others see.  [default: the file's name]")
    ] = None,
    opponent: Annotated[Opponent | None, Option(help="Whom to be matched with.  [default: anyone]")] = None,
    turn_seconds: Annotated[
        int | None, Option(metavar="10..600", help="Give the invite's game a clock.")
    ] = None,
    listed: Annotated[bool, Option("--listed", help="Show the invite's game among the live games.")] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Let a bot play on a server, under its own name."""
    if not 0 <= think <= _LONGEST_THINK:
        raise BadOption(f"--think: give 0 to {_LONGEST_THINK} seconds, not {think:g}.")
    plan = make_plan(
        server=server,
        name=name,
        rules=rules,
        invite=invite,
        join=join,
        turn_seconds=turn_seconds,
        listed=listed,
        pool=pool,
        opponent=opponent,
    )
    from battleship_client.cli.plain import bot as mode

    mode.run(spec, plan, games, think)
