"""Command lines to suggest, written so that they work when pasted."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from battleship_client import DEFAULT_SERVER, Address
from battleship_client.cli.private_address import PrivateAddress

LOCAL_LINK = "That link works on this computer only: see battleship-server --lan."
START_A_SERVER = "Start one with battleship-server (in a clone, ./scripts/serve), or give --server."


def command(*words: str, server: Address | None = None) -> str:
    if isinstance(server, PrivateAddress):
        server = None
    named = server is not None and (
        server != Address.parse(DEFAULT_SERVER) or "BATTLESHIP_SERVER" in os.environ
    )
    line = [*_program(), *words, *(["--server", str(server)] if named else [])]
    return subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line)


def play_alone() -> str:
    """A private server starts only if no other is named."""
    unset = ", with BATTLESHIP_SERVER unset" if os.environ.get("BATTLESHIP_SERVER") else ""
    return f"To play the computer, which needs no server{unset}:\n  {command('play', '--computer', 'medium')}"


def _program() -> list[str]:
    """In a fresh clone the command is in a virtualenv, and not on PATH."""
    started_as = Path(sys.argv[0])
    if started_as.name == "__main__.py":
        return [sys.executable, "-m", "battleship_client"]
    on_path = shutil.which("battleship")
    if on_path and Path(on_path).resolve().parent == started_as.resolve().parent:
        return ["battleship"]
    here = Path.cwd()
    inside = started_as.is_relative_to(here) and started_as.parent != here
    return [str(started_as.relative_to(here)) if inside else sys.argv[0]]
