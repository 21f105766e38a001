"""A field drawn as text."""

from collections.abc import Callable
from enum import StrEnum

from battleship_shared.game.square import ROWS, SIZE, SQUARES, Square

HEADER = "  1 2 3 4 5 6 7 8 9 0"


class Glyph(StrEnum):
    WATER = "-"
    SHIP = "o"
    HIT = "+"
    SUNK = "x"
    MISS = "*"


def draw_grid(glyph_at: Callable[[Square], str]) -> str:
    """The header line and ten rows. The tenth column is labelled 0, so that each is one character wide."""
    rows = (
        " ".join([letter, *map(glyph_at, SQUARES[row * SIZE : (row + 1) * SIZE])])
        for row, letter in enumerate(ROWS)
    )
    return "\n".join([HEADER, *rows])
