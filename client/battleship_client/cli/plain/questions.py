"""Questions that a command asks before it goes to the server."""

import getpass
import sys

import typer

from battleship_client.cli.errors import Problem
from battleship_client.cli.text.layout import printable

_LONGEST_LINE = 1000


def ask_secret(prompt: str) -> str:
    """A terminal does not show what is typed. A pipe gives one line."""
    try:
        return getpass.getpass(f"{prompt} ") if _has_terminal() else sys.stdin.readline(_LONGEST_LINE)
    except (EOFError, UnicodeError, AttributeError):
        return ""
    except KeyboardInterrupt:
        raise typer.Exit(130) from None


def confirm(warning: str, word: str) -> None:
    """Return only if the player types the word: a habitual y is too little for what cannot be undone."""
    if not _has_terminal():
        raise Problem(f"{warning}\nNothing was done. To go ahead, add --yes.")
    try:
        typed = input(printable(f"{warning}\nType {word} to go ahead: "))
    except (EOFError, UnicodeError):
        typed = ""
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    if typed.strip().casefold() != word:
        raise Problem("Nothing was done.")


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
