"""`battleship replay`: move by move on a terminal, and all at once into a pipe."""

import itertools
import sys
from collections.abc import Iterator

import msgspec
import typer

from battleship_client import Record, Review
from battleship_client.cli.errors import BadOption, Problem
from battleship_client.cli.flows import records
from battleship_client.cli.plain import review_text
from battleship_client.cli.plain.console import can_colour
from battleship_client.cli.plain.verify import failure
from battleship_client.cli.text import hints, sentences
from battleship_client.cli.text.layout import count, printable
from battleship_client.cli.text.review import NOTHING_BETTER, worst_moves
from battleship_client.cli.text.typed_input import normalise
from battleship_shared.record.verify import verify
from battleship_shared.strategy.review import review as review_of

_KEYS = "Enter: {}  b: back  a number: that move  w: next worst  s: summary  q: quit"


def save(record: Record, file: str) -> None:
    records.save(record, file)
    if file != records.STANDARD_STREAM:
        print(printable(f"Saved to {file}. To check it:\n  {hints.command('verify', file)}"))


def check(record: Record) -> None:
    if faults := verify(record):
        raise Problem(failure(record, faults))


def run(record: Record, *, move: int | None, summary: bool, as_json: bool, colour: bool) -> None:
    check(record)
    if move is not None and move > len(record.turns):
        raise BadOption(f"--move: this game has {count(len(record.turns), 'move')}.")
    # Worked out here and not fetched, so that a file gets the same review as the game that it came from.
    review = review_of(record)
    if as_json:
        print(msgspec.json.encode(review).decode())
        return
    colour &= can_colour()
    print(printable(sentences.opening(records.picture_before(record, 0))))
    if summary or not record.turns:
        print(review_text.summary(record, review))
        return
    print(review_text.LEGEND)
    if move is not None:
        typer.echo(review_text.move(record, review, move - 1, colour=colour))
    elif sys.stdin.isatty() and sys.stdout.isatty():
        _step_through(record, review, colour)
    else:
        for index in range(len(record.turns)):
            typer.echo(review_text.move(record, review, index, colour=colour))
        print(review_text.summary(record, review))


def _step_through(record: Record, review: Review, colour: bool) -> None:
    """The summary stands one place after the last move."""
    end, worst = len(record.turns), itertools.cycle(worst_moves(review))
    at: int | None = 0
    while at is not None and at <= end:
        if at == end:
            print(review_text.summary(record, review))
        else:
            typer.echo(review_text.move(record, review, at, colour=colour))
        at = _ask(at, end, worst)


def _ask(at: int, end: int, worst: Iterator[int]) -> int | None:
    while True:
        try:
            typed = normalise(input(_KEYS.format("quit" if at == end else "next") + "\n> "))
        except EOFError:
            return None
        except UnicodeError:
            continue
        match typed:
            case "" | "n" | "next":
                return at + 1
            case "b" | "back" | "p":
                return max(at - 1, 0)
            case "s" | "summary" | "end":
                return end
            case "w" | "worst":
                if (found := next(worst, None)) is not None:
                    return found
                print(NOTHING_BETTER)
            case "q" | "quit" | "exit":
                return None
            case _ if typed.isdecimal() and len(typed) < 5 and 1 <= int(typed) <= end:
                return int(typed) - 1
            case _:
                print(f"The moves are 1 to {end}.")
