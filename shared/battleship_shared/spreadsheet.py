"""CSV files for people to open in a spreadsheet."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

Cell = str | int | float | None

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8 with the BOM that Excel needs. Text that would be run as a formula gets an apostrophe first."""
    text = io.StringIO()
    # Quoting all text keeps it in one cell also where a spreadsheet splits at semicolons or tabs too.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
