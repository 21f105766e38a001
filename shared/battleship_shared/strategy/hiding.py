"""Placing a fleet where shooters who count berths look late."""

from functools import cache
from itertools import accumulate
from random import Random

from battleship_shared.game.fleet import Fleet, Placement, positions, random_fleet, surroundings
from battleship_shared.game.rules import Rules
from battleship_shared.game.square import Square
from battleship_shared.strategy.bitboard import EVERYWHERE, counts
from battleship_shared.strategy.survey import Spread

_SHYNESS = 4
"""Higher hides better from a counting shooter, but is easier for a person to guess in the next game."""
_ATTEMPTS = 5
_TRIES_PER_SHIP = 40


def hidden_fleet(rules: Rules, rng: Random) -> Fleet:
    """Any berth can come up, but the fewer others cross it, the likelier it is.

    The ships keep apart even where they may touch, so that the shots around one do not find the next.
    """
    for _ in range(_ATTEMPTS):
        fleet: list[Placement] = []
        blocked: set[Square] = set()
        for kind in rules.ships:
            drawn = rng.choices(positions(kind.length), cum_weights=_odds(kind.length), k=_TRIES_PER_SHIP)
            found = next((position for position in drawn if blocked.isdisjoint(position[1])), None)
            if found is None:
                break
            direction, squares = found
            fleet.append(Placement(kind.ship, squares[0], direction))
            blocked.update(squares, surroundings(squares))
        else:
            return tuple(fleet)
    # A fleet this crowded has nowhere to hide.
    return random_fleet(rules, rng)


@cache
def _odds(length: int) -> list[float]:
    # A shooter's map is the sum over a fleet, for which one ship of middling length is a fair stand-in.
    heat = counts(Spread(3, EVERYWHERE).crossing)
    exposures = (sum(heat[square.number] for square in squares) for _, squares in positions(length))
    return list(accumulate(float(exposure) ** -_SHYNESS for exposure in exposures))
