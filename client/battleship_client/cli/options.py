"""Options that several commands share, and the checks that they get before any server is called."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from battleship_client import DEFAULT_SERVER, Address, parse_game
from battleship_client.cli.errors import BadOption
from battleship_shared import RULE_SETS, Fleet, Rules, parse_fleet, rules_named
from battleship_shared.game.rules import DEFAULT_RULE_SET

RANDOM = "random"
_MAX_FLEET_BYTES = 2**16

ServerOption = Annotated[
    str,
    typer.Option(
        "--server", envvar="BATTLESHIP_SERVER", metavar="URL", help="The server: a URL, or host:port."
    ),
]
PlainOption = Annotated[
    bool, typer.Option("--plain", help="Go line by line, as suits pipes and screen readers.")
]
RulesOption = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="NAME", help=f"One of {', '.join(RULE_SETS)}.  [default: {DEFAULT_RULE_SET}]"
    ),
]
InviteOption = Annotated[bool, typer.Option("--invite", help="Open a game for a friend, and print its link.")]
JoinOption = Annotated[str | None, typer.Option("--join", metavar="CODE_OR_LINK", help="Join an invite.")]
TurnSecondsOption = Annotated[
    int | None, typer.Option("--turn-seconds", metavar="10..600", help="Give the invite's game a clock.")
]
ListedOption = Annotated[bool, typer.Option("--listed", help="Show the invite's game among the live games.")]
PoolOption = Annotated[
    str | None,
    typer.Option("--pool", metavar="NAME", help="Be matched only with those who name the same pool."),
]


def has_full_screen() -> bool:
    """Whether a person is at a terminal that can draw the full-screen mode."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    if not all(stream is not None and stream.isatty() for stream in streams):
        return False
    return os.environ.get("TERM") != "dumb" and sys.stdout.encoding.lower().startswith("utf")


@contextlib.contextmanager
def blame(source: str) -> Iterator[None]:
    """Put a refusal down to the option or the file that it came from."""
    try:
        yield
    except ValueError as fault:
        raise BadOption(f"{source}: {fault}") from None


def read_server(server: str) -> Address:
    with blame("--server"):
        return Address.parse(server or DEFAULT_SERVER)


def read_rules(rules: str | None) -> Rules:
    with blame("--rules"):
        return rules_named(DEFAULT_RULE_SET if rules is None else rules.strip().lower())


def server_named(context: typer.Context) -> bool:
    """Whether `--server` or its variable was given, even if as the default address."""
    source = context.get_parameter_source("server")
    return source is not None and source.name != "DEFAULT"


def read_game(game: str, server: str, source: str) -> tuple[Address, str]:
    """A link names its own server, which wins over `--server`."""
    with blame(source):
        linked, code = parse_game(game)
    return linked or read_server(server), code


class FleetFile:
    """Read at once but parsed later, since an invite's rules are not known until the server is asked."""

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            with Path(name).expanduser().open("rb") as file:
                self._content = file.read(_MAX_FLEET_BYTES + 1)
        except (OSError, RuntimeError) as fault:
            cause = getattr(fault, "strerror", None) or str(fault).rstrip(".")
            raise BadOption(
                f"Cannot read the fleet file {name}: {cause}. Give a file, or {RANDOM}."
            ) from None
        if len(self._content) > _MAX_FLEET_BYTES:
            raise BadOption(f"{name} is too large to be a fleet file, which has one ship a line.")

    def fleet(self, rules: Rules) -> Fleet:
        with blame(self.name):
            return parse_fleet(self._content, rules)
