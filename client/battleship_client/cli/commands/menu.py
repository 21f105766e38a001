"""`battleship` alone"""

from typing import Annotated

import typer

from battleship_client import DEFAULT_SERVER
from battleship_client.cli.options import JoinCodeOption, ServerOption, has_full_screen, refuse_early_options
from battleship_client.cli.play_options import read_play_options


def menu(
    context: typer.Context,
    server: ServerOption = DEFAULT_SERVER,
    join_code: JoinCodeOption = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        from importlib import metadata

        typer.echo(f"battleship, version {metadata.version('battleship')}")
        raise typer.Exit
    if command := context.invoked_subcommand:
        refuse_early_options(context, command)
        return
    if not has_full_screen():
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(2)
    options = read_play_options(server=server, join_code=join_code)
    from battleship_client.cli.tui import launch

    launch.play(options, menu=True)
