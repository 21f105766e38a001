"""The hundred squares of a field."""

from enum import StrEnum

SIZE = 10
ROWS = "ABCDEFGHIJ"


def _row(letter: str) -> tuple[str, ...]:
    return tuple(f"{letter}{column}" for column in range(1, SIZE + 1))


class Square(StrEnum):
    """A square, which is also the string that names it: `Square.F7 == "F7"`.

    `row`, `column` and `number` count from 0, so F7 has row 5, column 6 and number 56.
    """

    A1, A2, A3, A4, A5, A6, A7, A8, A9, A10 = _row("A")
    B1, B2, B3, B4, B5, B6, B7, B8, B9, B10 = _row("B")
    C1, C2, C3, C4, C5, C6, C7, C8, C9, C10 = _row("C")
    D1, D2, D3, D4, D5, D6, D7, D8, D9, D10 = _row("D")
    E1, E2, E3, E4, E5, E6, E7, E8, E9, E10 = _row("E")
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10 = _row("F")
    G1, G2, G3, G4, G5, G6, G7, G8, G9, G10 = _row("G")
    H1, H2, H3, H4, H5, H6, H7, H8, H9, H10 = _row("H")
    I1, I2, I3, I4, I5, I6, I7, I8, I9, I10 = _row("I")
    J1, J2, J3, J4, J5, J6, J7, J8, J9, J10 = _row("J")

    def __init__(self, name: str) -> None:
        self.row = ROWS.index(name[0])
        self.column = int(name[1:]) - 1
        self.number = self.row * SIZE + self.column

    def __repr__(self) -> str:
        return f"Square.{self}"

    @staticmethod
    def at(row: int, column: int) -> "Square | None":
        """The square in that row and column, or None off the grid."""
        return SQUARES[row * SIZE + column] if 0 <= row < SIZE and 0 <= column < SIZE else None

    @property
    def neighbours(self) -> "tuple[Square, ...]":
        """The squares that share a side with this one."""
        return _NEIGHBOURS[self]

    @property
    def diagonals(self) -> "tuple[Square, ...]":
        """The squares that share only a corner with this one."""
        return _DIAGONALS[self]


def _around(*steps: tuple[int, int]) -> dict[Square, tuple[Square, ...]]:
    return {
        square: tuple(
            filter(None, (Square.at(square.row + down, square.column + right) for down, right in steps))
        )
        for square in SQUARES
    }


SQUARES = tuple(Square)
_NEIGHBOURS = _around((-1, 0), (0, -1), (0, 1), (1, 0))
_DIAGONALS = _around((-1, -1), (-1, 1), (1, -1), (1, 1))
