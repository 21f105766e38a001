"""A shot, as it is announced to everyone."""

from enum import StrEnum, auto

from msgspec import Struct

from battleship_shared.game.square import Square


class Result(StrEnum):
    MISS = auto()
    HIT = auto()
    SUNK = auto()


class Shot(Struct, frozen=True, omit_defaults=True, gc=False):
    """Only a sinking has `ship` and `squares`."""

    square: Square
    result: Result
    ship: str | None = None
    squares: tuple[Square, ...] = ()
