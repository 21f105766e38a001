"""`battleship` alone"""

from typing import Annotated

import typer

from battleship_client import DEFAULT_SERVER
from battleship_client.cli.errors import BadOption
from battleship_client.cli.options import ServerOption, has_full_screen
from battleship_client.cli.play_options import read_play_options


def menu(
    context: typer.Context,
    server: ServerOption = DEFAULT_SERVER,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        from importlib import metadata

        typer.echo(f"battleship, version {metadata.version('battleship')}")
        raise typer.Exit
    if command := context.invoked_subcommand:
        source = context.get_parameter_source("server")
        if source is not None and source.name == "COMMANDLINE":
            raise BadOption(f"Put --server after the command: battleship {command} --server URL")
        return
    if not has_full_screen():
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(2)
    options = read_play_options(server=server)
    from battleship_client.cli.tui import launch

    launch.play(options, menu=True)
