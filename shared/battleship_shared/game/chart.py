"""What the public knows of one field."""

from collections.abc import Iterable

from battleship_shared.game.fleet import surroundings
from battleship_shared.game.grid import Glyph, draw_grid
from battleship_shared.game.rules import Rules, ShipKind
from battleship_shared.game.shot import Result, Shot
from battleship_shared.game.square import SQUARES, Square


class Chart:
    """A field as its attacker sees it. It is made from announced shots alone, so it holds no secret."""

    def __init__(self, rules: Rules, shots: Iterable[Shot] = ()) -> None:
        self.rules = rules
        self.shots: dict[Square, Shot] = {}
        """Every shot at this field, in order."""
        self.hits: list[Square] = []
        """Hits on ships that are still afloat, in order."""
        self.sinkings: list[Shot] = []
        self.afloat: list[ShipKind] = list(rules.ships)
        for shot in shots:
            self.mark(shot)

    def mark(self, shot: Shot) -> None:
        self.shots[shot.square] = shot
        if shot.result is Result.HIT:
            self.hits.append(shot.square)
        elif shot.result is Result.SUNK:
            self.sinkings.append(shot)
            self.hits = [square for square in self.hits if square not in shot.squares]
            self.afloat.remove(ShipKind(shot.ship or "", len(shot.squares)))

    @property
    def unshot(self) -> list[Square]:
        return [square for square in SQUARES if square not in self.shots]

    @property
    def ruled_out(self) -> set[Square]:
        """Unshot squares that must be water because ships may not touch. It is still legal to fire there."""
        if self.rules.touching:
            return set()
        water = {corner for square in self.hits for corner in square.diagonals}
        return water.union(*(surroundings(shot.squares) for shot in self.sinkings)).difference(self.shots)

    def glyph(self, square: Square) -> Glyph:
        shot = self.shots.get(square)
        if shot is None:
            return Glyph.WATER
        if shot.result is Result.MISS:
            return Glyph.MISS
        return Glyph.HIT if square in self.hits else Glyph.SUNK

    def __str__(self) -> str:
        return draw_grid(self.glyph)
