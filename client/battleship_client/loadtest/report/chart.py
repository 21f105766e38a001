"""A line chart in inline SVG. It is laid out in percentages, so its text keeps its size on any screen."""

import itertools
import math
from collections.abc import Sequence
from html import escape

Line = Sequence[tuple[float, float | None]]
"""Points in order of x. A y of None is a gap."""

_COLOURS = 5
_MOST_TICKS = 5


def chart(
    title: str, lines: dict[str, Line], width: float, unit: str, band: tuple[float, float] | None = None
) -> str:
    """Both axes start at 0, and x runs to `width`. `band` is a range of x to shade. Empty with no points."""
    values = [y for line in lines.values() for _, y in line if y is not None]
    if not values:
        return ""
    highest = max(values) or 1
    step = _tick_step(highest)
    top = step * math.ceil(highest / step)
    marks = []
    if band:
        left, right = (100 * x / width for x in band)
        marks.append(f'<rect x="{left:.2f}%" width="{right - left:.2f}%" height="100%"/>')
    for y in _ticks(top):
        at = f"{100 - 100 * y / top:.2f}%"
        marks.append(f'<line x2="100%" y1="{at}" y2="{at}"/>')
        marks.append(f'<text x="-6" y="{at}" dy="4" text-anchor="end">{y:,g}</text>')
    marks += [
        f'<text x="{100 * x / width:.2f}%" y="100%" dy="18" text-anchor="middle">{x:,g}{unit}</text>'
        for x in _ticks(width)
    ]
    paths, keys = "", ""
    for number, (name, line) in enumerate(lines.items()):
        paths += f'<path class="line{number % _COLOURS}" d="{_path(line, width, top)}"/>'
        keys += f'<li class="line{number % _COLOURS}">{escape(name)}</li>' if name else ""
    return (
        f"<figure><figcaption>{escape(title)}</figcaption><ul>{keys}</ul>"
        f'<svg role="img" aria-label="{escape(title)}: from {min(values):,g} to {max(values):,g}">'
        f"{''.join(marks)}"
        f'<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{paths}</svg></svg></figure>'
    )


def _tick_step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / _MOST_TICKS))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * _MOST_TICKS >= span)


def _ticks(span: float) -> list[float]:
    step = _tick_step(span)
    return [step * number for number in range(int(span / step + 1e-9) + 1)]


def _path(line: Line, width: float, top: float) -> str:
    """Each stretch ends with a step of no length, which draws a point that stands alone."""
    places = (None if y is None else f"{1000 * x / width:.1f},{1000 - 1000 * y / top:.1f}" for x, y in line)
    stretches = (filter(None, group) for drawn, group in itertools.groupby(places, bool) if drawn)
    return "".join(f"M{' '.join(stretch)}h0" for stretch in stretches)
