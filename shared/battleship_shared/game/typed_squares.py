"""Squares as people type them."""

import re
import unicodedata

from battleship_shared.errors import ErrorCode, Refusal, quoted
from battleship_shared.game.square import ROWS, SIZE, Square

_COLUMNS = {str(number): number for number in range(1, SIZE + 1)} | {"0": SIZE}
_PART = re.compile(r"[^\W\d_]+|\d+")
_GAP = re.compile(r"[\s,;-]*")
_HINT = "give a row letter and a column number, such as F7"


def parse_square(text: str) -> Square:
    """Read one square: `J10`, `j0`, `j 10`, `J-10`, `j,10`, `10J` and `Ｊ１０` are all the same."""
    squares = parse_squares(text)
    if len(squares) > 1:
        raise _refusal(f"{quoted(text.strip())} is {len(squares)} squares: give just one")
    return squares[0]


def parse_squares(text: str) -> list[Square]:
    """Read one or more squares, as for a salvo: `a1 b2, c3`."""
    plain = unicodedata.normalize("NFKC", text)
    if not plain.strip():
        raise _refusal(f"No square was given: {_HINT}")
    parts = _PART.findall(plain)
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if (
        not parts
        or len(parts) % 2
        or not _GAP.fullmatch(_PART.sub("", plain))
        or any(first.isdecimal() == second.isdecimal() for first, second in pairs)
    ):
        raise _refusal(f"{quoted(text.strip())} is not a square: {_HINT}")
    return [_square(*sorted(pair, key=str.isdecimal)) for pair in pairs]


def _square(letter: str, digits: str) -> Square:
    row = letter.upper()
    if len(row) != 1 or row not in ROWS or not letter.isascii():
        raise _refusal(f"{_shown(row if letter.isascii() else letter)} is not a row: rows are A to J")
    if digits not in _COLUMNS:
        raise _refusal(f"{_shown(digits)} is not a column: columns are 1 to 10")
    return Square(f"{row}{_COLUMNS[digits]}")


def _shown(part: str) -> str:
    return part if len(part) <= 3 else quoted(part)


def _refusal(cause: str) -> Refusal:
    return Refusal(ErrorCode.BAD_SQUARE, f"{cause}.")
