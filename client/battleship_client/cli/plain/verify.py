"""`battleship verify`"""

import typer

from battleship_client import Record
from battleship_client.cli.flows import records
from battleship_client.cli.text import sentences
from battleship_client.cli.text.layout import count, printable
from battleship_shared.record.verify import verify


def run(file: str) -> None:
    record = records.load(file)
    if faults := verify(record):
        print(printable(failure(record, faults)))
        raise typer.Exit(1)
    game = records.picture_before(record, len(record.turns))
    shots = count(sum(len(turn.shots) for turn in record.turns), "shot")
    lines = [
        sentences.opening(game),
        sentences.ending(game, record.outcome),
        f"Verified, over {shots}: no ship moved, every answer was true, and the rules were kept.",
        "The fleets match these commitments, which should be the ones seen at the start:",
        *(f"  {record.commitments[seat]}  {sentences.name(game, seat)}" for seat in (0, 1)),
    ]
    print(printable("\n".join(lines)))


def failure(record: Record, faults: list[str]) -> str:
    seats = (f"seat {seat} is {records.one_line(each.name)}" for seat, each in enumerate(record.players[:2]))
    title = f"FAILED: the record of game {records.one_line(record.game)} is not true ({', '.join(seats)})."
    return "\n  ".join([title, *faults])
