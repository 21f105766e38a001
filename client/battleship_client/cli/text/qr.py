"""A QR code in half blocks, two modules to a character."""

import itertools

import segno

_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


def qr_lines(text: str, *, border: int, inverted: bool = False) -> list[str]:
    """The blocks are the dark modules, or if `inverted` the light ones."""
    code = segno.make_qr(text, error="l").matrix_iter(border=border)
    rows = [[bool(dark) != inverted for dark in row] for row in code]
    pairs = itertools.zip_longest(rows[::2], rows[1::2], fillvalue=[False] * len(rows))
    return ["".join(_BLOCKS[cell] for cell in zip(upper, lower, strict=True)) for upper, lower in pairs]
