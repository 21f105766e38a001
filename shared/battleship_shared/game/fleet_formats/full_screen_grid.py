"""A grid copied from the full-screen terminal, which draws hulls three columns to a square."""

import re
from collections import Counter

from battleship_shared.game.grid import Glyph
from battleship_shared.game.square import ROWS, SIZE

_WATER = "·~○"
_ROW = re.compile(rf"\b([{ROWS}]) ((?:[ ▐═(\[][{_WATER}◄▲■●\u00d7◆!][ ▌═)\]]){{{SIZE}}})")


def full_screen_cells(lines: list[str]) -> list[tuple[int, list[str]]]:
    """Each row's line number and cells. Hulls that are drawn apart get different marks."""
    rows = []
    bows: Counter[str] = Counter()
    for number, line in enumerate(lines, start=1):
        if row := _ROW.search(f"{line} "):
            cells = re.findall("...", row[2])
            rows.append((number, [_mark(cell, row[1], column, bows) for column, cell in enumerate(cells)]))
    return rows if bows else []


def _mark(cell: str, row: str, column: int, bows: Counter[str]) -> str:
    if cell[1] in _WATER:
        return Glyph.WATER
    across, down = f"row {row}", f"column {column}"
    bows[across] += cell[0] == "▐" or cell[1] == "◄"
    bows[down] += cell[1] == "▲"
    if cell[0] in "([":  # The cursor hides which way the hull lies.
        return Glyph.HIT
    lane = across if "═" in cell else down
    return f"{lane}, hull {bows[lane]}"
