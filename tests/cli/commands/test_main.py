import re
from importlib import metadata

import typer

from battleship_client.cli.main import app


async def test_the_command_tells_its_version(run):
    assert await run("--version") == f"battleship, version {metadata.version('battleship')}\n"


async def test_the_help_lists_every_command(run):
    listed = re.findall(r"^  (\w+)  ", await run("--help"), re.M)
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
