"""A fleet that is being moved about. It may be illegal on the way; the shared rules say when."""

from itertools import permutations

from battleship_client import Refusal
from battleship_shared import Direction, Fleet, Placement, Rules, Square
from battleship_shared.game.fleet import Layout
from battleship_shared.game.square import SIZE, SQUARES


class FleetEditor:
    def __init__(self, rules: Rules, fleet: Fleet) -> None:
        self.rules = rules
        self.ships = list(fleet)
        self.held = 0

    @property
    def ship(self) -> Placement:
        return self.ships[self.held]

    def ship_at(self, square: Square) -> int | None:
        """The ship in hand lies on top of the others."""
        order = [self.held, *range(len(self.ships))]
        return next((index for index in order if square in self.ships[index].squares(self.rules)), None)

    def move(self, row: int, column: int, direction: Direction | None = None) -> None:
        """Put the ship in hand there, or as near as the grid's edge allows."""
        direction = direction or self.ship.direction
        overhang = self.rules.lengths[self.ship.ship] - 1
        down, right = (overhang, 0) if direction is Direction.VERTICAL else (0, overhang)
        row, column = max(0, min(row, SIZE - 1 - down)), max(0, min(column, SIZE - 1 - right))
        self.ships[self.held] = Placement(self.ship.ship, SQUARES[row * SIZE + column], direction)

    def rotate(self) -> None:
        turned = next(each for each in Direction if each is not self.ship.direction)
        self.move(self.ship.origin.row, self.ship.origin.column, turned)

    def faults(self) -> dict[int, str]:
        """Why each ship that cannot stay where it is cannot."""
        faults = {}
        for (index, ship), (_, other) in permutations(enumerate(self.ships), 2):
            layout = Layout(self.rules)
            try:
                layout.place(other)
                layout.place(ship)
            except Refusal as refusal:
                faults[index] = str(refusal)
        return faults
