"""Faults that end a command with a sentence."""


class Problem(Exception):
    exit_code = 1


class ServerForgot(Problem):
    def __init__(self) -> None:
        super().__init__(
            "The server came back without its data, so it no longer knows you or your game. "
            "Run the command again to start afresh."
        )


class BadOption(Problem):
    """The command line, or a file that it names, is at fault."""

    exit_code = 2
