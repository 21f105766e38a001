"""A field as its shooter could see it before a move, with the chance of a hit on every square."""

from rich.text import Text

from battleship_client.cli.text.review import brackets
from battleship_client.cli.tui import palette
from battleship_client.cli.tui.palette import FIRE, INK, MUTED, TEXT, WRECK
from battleship_client.cli.tui.scene import HIT, MISS, SUNK
from battleship_shared import Chart
from battleship_shared.game.grid import Glyph
from battleship_shared.game.square import ROWS, SIZE, SQUARES
from battleship_shared.protocol.review import TurnReview

_CELL = 4
_SHOTS = {
    Glyph.MISS: (MISS, f"{TEXT} on {INK}"),
    Glyph.HIT: (HIT, f"{FIRE} on {INK} reverse"),
    Glyph.SUNK: (SUNK, f"{WRECK} on {TEXT} reverse"),
}
_PALE_LEVELS = 4


def heatmap(chart: Chart, turn: TurnReview) -> Text:
    marked, hottest = brackets(turn), max(turn.heatmap) or 1
    lines = [Text("  " + "".join(f"{column + 1:>{_CELL - 1}} " for column in range(SIZE)))]
    lines += [Text.assemble((f"{letter} ", MUTED)) for letter in ROWS]
    lines[0].stylize(MUTED)
    for square in SQUARES:
        heat = turn.heatmap[square.number]
        if square in chart.shots:
            mark, style = _SHOTS[chart.glyph(square)]
            cell = f"{mark} "
        else:
            cell = marked.get(square, "{} ").format(heat if heat or square in marked else "·")
            style = _style(heat / hottest, marked=square in marked)
        line = lines[1 + square.row]
        if len(cell) > _CELL:
            # Only [100] is too wide, and it takes the space or the bracket before it.
            line.right_crop(1)
        line.append(cell.rjust(_CELL), style)
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def _style(share: float, *, marked: bool) -> str:
    level = round((len(palette.HEAT) - 1) * share)
    ink = INK if level >= len(palette.HEAT) - _PALE_LEVELS else TEXT
    return f"{ink} on {palette.HEAT[level]}" + " bold underline" * marked
