"""A small chart in plain characters."""

import math
from collections.abc import Sequence

_HEIGHT = 6
WIDTH = 64
_OVERLAP = "#"


def plot(
    series: Sequence[Sequence[float | None]], marks: str, style: str, *, including: float, width: int = WIDTH
) -> str:
    """Values by shot number, each series with its mark, on a scale that reaches at least to `including`."""
    values = [including, *(value for each in series for value in each if value is not None)]
    low, high = min(values), max(values)
    step = (high - low) / (_HEIGHT - 1)
    longest = max(map(len, series))
    stride = math.ceil(longest / width)
    rows = [[" "] * math.ceil(longest / stride) for _ in range(_HEIGHT if step else 1)]
    for mark, each in zip(marks, series, strict=True):
        # Where a column stands for several shots it shows the last, so each line ends on its final value.
        for column, value in {number // stride: value for number, value in enumerate(each)}.items():
            if value is not None:
                row = rows[round((high - value) / step) if step else 0]
                row[column] = mark if row[column] == " " else _OVERLAP
    lines = [f"{style.format(high - at * step):>6} |{''.join(row)}".rstrip() for at, row in enumerate(rows)]
    return "\n".join([*lines, f"{'':>6} +{'-' * len(rows[0])} shot {longest}"])
