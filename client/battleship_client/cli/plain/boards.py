"""Both fields side by side, in the text glyphs."""

from battleship_client import Picture
from battleship_client.cli.text import sentences
from battleship_client.cli.text.layout import count, table
from battleship_shared.game.grid import Glyph

LEGEND = "Key: " + ", ".join(f"{glyph} {glyph.name.lower()}" for glyph in Glyph) + "."


def boards(game: Picture) -> str:
    """A player's own fleet is on the left."""
    left = game.seat or 0
    columns = (_column(game, left), _column(game, 1 - left))
    return "\n" + table([list(row) for row in zip(*columns, strict=True)], gap=6) + "\n"


def targets(game: Picture) -> str:
    afloat = ", ".join(f"{kind.ship} {kind.length}" for kind in game.target.afloat)
    return f"Still to sink: {afloat}."


def _column(game: Picture, seat: int) -> list[str]:
    if game.seat is None:
        title = f"{sentences.whose(game, seat)} fleet"
    else:
        title = "Your fleet" if seat == game.seat else "Enemy waters"
    return [title, *game.grid(seat).split("\n"), f"{count(len(game.charts[seat].afloat), 'ship')} afloat"]
