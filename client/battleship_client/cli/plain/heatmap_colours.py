"""The colours of a heatmap."""

import typer

# From deep blue to yellow, among a terminal's 256 colours. The last three need dark text.
_HEAT = (17, 18, 25, 31, 36, 71, 149, 226)


def shade(text: str, heat: float, *, bold: bool = False) -> str:
    """`heat` is from 0 to 1."""
    level = round((len(_HEAT) - 1) * heat)
    return typer.style(text, fg=16 if level >= len(_HEAT) - 3 else 231, bg=_HEAT[level], bold=bold)
