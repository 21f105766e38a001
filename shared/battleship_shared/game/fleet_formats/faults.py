"""Refusals of a written fleet."""

from collections.abc import Iterator
from contextlib import contextmanager

from battleship_shared.errors import ErrorCode, Refusal


def fault(cause: str, line: int | None = None) -> Refusal:
    return Refusal(ErrorCode.BAD_FLEET, cause if line is None else f"Line {line}: {cause}")


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Put any refusal down to this line of the file."""
    try:
        yield
    except Refusal as refusal:
        raise fault(refusal.message, line) from None
