"""Putting each seat's shots back into the order in which they were fired."""

from collections.abc import Iterable
from itertools import islice

from battleship_shared.game.shot import Shot
from battleship_shared.record.record import Turn
from battleship_shared.record.state import Move


def turns_of(moves: Iterable[Move], shots_by_seat: Iterable[Iterable[Shot]]) -> list[Turn]:
    shots = [iter(each) for each in shots_by_seat]
    return [Turn(move.by, tuple(islice(shots[move.by], move.count)), move.auto) for move in moves]
