"""Questions that a command asks before it goes to the server."""

import getpass
import json
import sys
from collections.abc import Callable

import typer

from battleship_client.cli.errors import Problem
from battleship_client.cli.plain.console import for_stream

_MAX_BYTES = 4096


def ask_secret(prompt: str) -> str:
    """A terminal does not show what is typed. A pipe or a file is read to its end."""
    if sys.stdin.isatty():
        return _ask(getpass.getpass, prompt)
    content = sys.stdin.buffer.read(_MAX_BYTES)
    return content.decode(json.detect_encoding(content), errors="replace")


def confirm(warning: str, word: str) -> None:
    """Return only if the player types the word: a habitual y is too little for what cannot be undone."""
    if not sys.stdin.isatty():
        raise Problem(f"{warning}\nNothing was done. To go ahead, add --yes.")
    if _ask(input, f"{warning}\nType {word} to go ahead:").strip().casefold() != word:
        raise Problem("Nothing was done.")


def _ask(read: Callable[[str], str], prompt: str) -> str:
    try:
        return read(f"{for_stream(prompt, sys.stdout)} ")
    except UnicodeError:
        return ""
    except EOFError:
        print(file=sys.stderr)
        return ""
    except KeyboardInterrupt:
        print(file=sys.stderr)
        raise typer.Exit(130) from None
