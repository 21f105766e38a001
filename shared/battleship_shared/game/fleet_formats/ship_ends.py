"""A ship given by its two ends, or by every square that it covers."""

import re

from battleship_shared.game.fleet import Placement
from battleship_shared.game.fleet_formats.faults import fault
from battleship_shared.game.rules import Rules
from battleship_shared.game.ship import Direction
from battleship_shared.game.square import Square

JOINER = re.compile(r"\b(?:from|to|through|and)\b|(?<!\w)\.|[-\u2010-\u2015\u2212\u2192>/\[\]]")
"""What people put between squares, beyond spaces and commas."""


def placement_over(ship: str, squares: list[Square], rules: Rules) -> Placement:
    length = rules.lengths[ship]
    first, last = min(squares, key=_reading_order), max(squares, key=_reading_order)
    across = all(square.row == first.row for square in squares)
    in_line = across or all(square.column == first.column for square in squares)
    if len(squares) > 2:
        if not in_line:
            raise fault(f"The {ship}'s squares are not in one row or column.")
        if len(squares) != length:
            raise fault(f"The {ship} has {len(squares)} squares listed, but its length is {length}.")
        if twice := [square for square in squares if squares.count(square) > 1]:
            raise fault(f"The {ship} has {twice[0]} listed twice.")
    elif not in_line:
        raise fault(f"{first} to {last} is diagonal: the {ship} must lie in one row or column.")
    covered = last.row - first.row + last.column - first.column + 1
    if covered != length:
        if len(squares) > 2:
            raise fault(f"The {ship}'s squares have a gap between {first} and {last}.")
        raise fault(f"{first} to {last} has length {covered}, but the {ship} has length {length}.")
    return Placement(ship, first, Direction.HORIZONTAL if across else Direction.VERTICAL)


def _reading_order(square: Square) -> int:
    return square.number
