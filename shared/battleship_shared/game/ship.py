"""One ship on the grid, and the hits that it has taken."""

from enum import Enum, StrEnum, auto

from battleship_shared.game.grid import Glyph, draw_grid
from battleship_shared.game.square import ROWS, SIZE, SQUARES, Square


class Direction(StrEnum):
    HORIZONTAL = auto()
    VERTICAL = auto()


class Viewer(Enum):
    PLAYER = auto()
    OPPONENT = auto()


def span(origin: Square, direction: Direction, length: int) -> tuple[Square, ...]:
    """The squares that a ship would cover, from its origin; none if it would leave the grid."""
    start, step = (origin.column, 1) if direction == Direction.HORIZONTAL else (origin.row, SIZE)
    return SQUARES[origin.number :: step][:length] if start + length <= SIZE else ()


class Ship:
    """A ship starts at its origin and extends right or down.

    `row` is a letter and `col` is 1 to 9; the tenth column is 0 or 10.
    """

    __slots__ = ("_direction", "_hits", "_squares", "_viewer", "name")

    def __init__(
        self,
        row: str = "A",
        col: int = 1,
        direction: Direction = Direction.HORIZONTAL,
        length: int = 2,
        *,
        name: str = "ship",
    ) -> None:
        self.name = name
        self._viewer = Viewer.PLAYER
        self._place(_find(row, col), direction, length)

    @property
    def squares(self) -> tuple[Square, ...]:
        return self._squares

    def set_viewer(self, viewer: Viewer) -> None:
        self._viewer = Viewer(viewer)

    def set_origin(self, row: str, col: int) -> None:
        self._place(_find(row, col), self._direction, len(self._squares))

    def set_orientation(self, direction: Direction) -> None:
        self._place(self._squares[0], direction, len(self._squares))

    def set_length(self, length: int) -> None:
        self._place(self._squares[0], self._direction, length)

    def has_square(self, row: str, col: int) -> bool:
        return _require(row, col) in self._squares

    def overlaps(self, other: "Ship") -> bool:
        return not set(self._squares).isdisjoint(other._squares)

    def check_shot(self, row: str, col: int) -> bool:
        """Mark a hit if the ship covers the square, and say whether it does."""
        return self.take_shot(_require(row, col))

    def take_shot(self, square: Square) -> bool:
        """`check_shot` for a `Square`."""
        if square not in self._squares:
            return False
        if square not in self._hits:
            self._hits.append(square)
        return True

    def is_sunk(self) -> bool:
        return len(self._hits) == len(self._squares)

    def clear_deck(self) -> None:
        self._hits.clear()

    def get_square(self, row: str, col: int) -> str:
        return self._glyph(_require(row, col))

    def grid_view(self) -> str:
        return draw_grid(self._glyph) + "\n"

    def __str__(self) -> str:
        return self._viewer.name + ",".join(
            f"[r={ROWS[square.row]},c={(square.column + 1) % SIZE}({self._glyph(square)})]"
            for square in self._squares
        )

    def _place(self, origin: Square | None, direction: Direction, length: int) -> None:
        if length < 1:
            raise ValueError("A ship's length must be at least 1")
        direction = Direction(direction)
        squares = span(origin, direction, length) if origin else ()
        if not squares:
            raise ValueError("Ship is off grid")
        self._squares = squares
        self._direction = direction
        self._hits: list[Square] = []

    def _glyph(self, square: Square) -> str:
        if square in self._hits:
            return (Glyph.SUNK if self.is_sunk() else Glyph.HIT).value
        visible = square in self._squares and self._viewer is Viewer.PLAYER
        return (Glyph.SHIP if visible else Glyph.WATER).value


_BY_COORDINATES = {(square[0], square[1:]): square for square in SQUARES}
_BY_COORDINATES |= {(row, "0"): _BY_COORDINATES[row, "10"] for row in ROWS}
_BY_COORDINATES |= {(row.lower(), col): square for (row, col), square in _BY_COORDINATES.items()}


def _find(row: str, col: int) -> Square | None:
    return _BY_COORDINATES.get((str(row), str(col)))


def _require(row: str, col: int) -> Square:
    square = _find(row, col)
    if square is None:
        raise ValueError("Invalid coordinates")
    return square
