"""`battleship arena`"""

import secrets
from typing import Annotated

from typer import Argument, Option

from battleship_client.cli.errors import BadOption
from battleship_client.cli.options import JsonOption, RulesOption, read_rules
from battleship_shared.protocol.commands import Level

_BOTS_HELP = f"Python files, or any of random, {', '.join(Level)}. A bot alone plays {Level.HARD}."
_LONGEST_MOVE = 3600
# Windows can wait on no more pipes at once.
_MOST_PROCESSES = 60


def arena(
    bots: Annotated[list[str], Argument(metavar="BOT...", help=_BOTS_HELP)],
    games: Annotated[int, Option(min=1, metavar="N", help="Games for each pair of bots.")] = 1000,
    seed: Annotated[int | None, Option(metavar="N", help="Repeat a run.  [default: a new one]")] = None,
    rules: RulesOption = None,
    own_fleets: Annotated[
        bool, Option("--own-fleets", help="Let each bot place its ships, instead of dealing both the same.")
    ] = False,
    move_seconds: Annotated[
        float, Option(metavar="SECONDS", help="A move that takes longer forfeits its game.")
    ] = 2,
    processes: Annotated[
        int | None,
        Option(min=1, max=_MOST_PROCESSES, metavar="N", help="Games at once.  [default: the cores]"),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Measure bots against each other, with no server."""
    if not 0 < move_seconds <= _LONGEST_MOVE:
        raise BadOption(
            f"--move-seconds: give more than 0 and at most {_LONGEST_MOVE}, not {move_seconds:g}."
        )
    rule_set = read_rules(rules)
    from battleship_client.bots.arena.duel import Terms
    from battleship_client.bots.arena.tournament import cores
    from battleship_client.cli.plain import arena as mode

    terms = Terms(rule_set, games, secrets.randbits(40) if seed is None else seed, own_fleets, move_seconds)
    specs = bots if len(bots) > 1 else [*bots, str(Level.HARD)]
    mode.run(specs, terms, processes or min(cores(), _MOST_PROCESSES), as_json=json)
