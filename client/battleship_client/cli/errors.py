"""Faults that end a command with a sentence."""

from pathlib import Path


class Problem(Exception):
    exit_code = 1


class ServerForgot(Problem):
    def __init__(self) -> None:
        super().__init__(
            "The server no longer knows you: this device was signed out, "
            "or the server came back without its data. Run the command again to go on."
        )


class BadOption(Problem):
    """The command line, or a file that it names, is at fault."""

    exit_code = 2


def cannot_write_home(what: str, folder: Path, fault: OSError) -> Problem:
    return Problem(f"Cannot {what} in {folder}: {fault.strerror}. BATTLESHIP_HOME chooses another folder.")
