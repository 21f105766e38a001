"""A QR code in a terminal's half blocks."""

import itertools

import segno
import typer

_BORDER = 4
_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}
_BLACK, _WHITE = 16, 231


def qr_code(text: str, *, columns: int) -> list[str]:
    """Its lines, or none if they would not fit. It is black on white in any theme, as scanners expect."""
    rows = [tuple(row) for row in segno.make_qr(text, error="l").matrix_iter(border=_BORDER)]
    if len(rows) > columns:
        return []
    pairs = itertools.zip_longest(rows[::2], rows[1::2], fillvalue=(0,) * len(rows))
    lines = ("".join(_BLOCKS[cell] for cell in zip(upper, lower, strict=True)) for upper, lower in pairs)
    return [typer.style(line, fg=_BLACK, bg=_WHITE) for line in lines]
