"""Faults that end a command with a sentence."""


class Problem(Exception):
    exit_code = 1


class BadOption(Problem):
    """The command line, or a file that it names, is at fault."""

    exit_code = 2
