"""Computer players, hit probabilities and the review of a game: all from what an opponent may see."""

from battleship_shared.protocol.commands import Level
from battleship_shared.strategy.base import Strategy
from battleship_shared.strategy.levels import STRATEGIES
from battleship_shared.strategy.probability import hit_probabilities

__all__ = ["STRATEGIES", "Level", "Strategy", "hit_probabilities"]
