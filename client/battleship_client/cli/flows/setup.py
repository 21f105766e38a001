"""What the player has chosen for their next game."""

from dataclasses import dataclass, field
from random import SystemRandom
from typing import Self

from battleship_client.cli.play_options import PlayOptions
from battleship_shared import Fleet, Rules, random_fleet
from battleship_shared.protocol.commands import Level


@dataclass
class GameSetup:
    rules: Rules
    turn_seconds: int | None = None
    level: Level = Level.MEDIUM
    fleets: dict[Rules, Fleet] = field(default_factory=dict)

    @classmethod
    def of(cls, options: PlayOptions) -> Self:
        return cls(options.rules, options.turn_seconds, options.computer or cls.level)

    def fleet(self, rules: Rules) -> Fleet:
        """A fleet is always ready, so that playing takes one key."""
        if rules not in self.fleets:
            self.fleets[rules] = shuffled(rules)
        return self.fleets[rules]

    def spend(self, rules: Rules) -> Fleet:
        """For an offer that stays open. If its fleet were played meanwhile, that game would reveal it."""
        return self.fleets.pop(rules, None) or shuffled(rules)


def shuffled(rules: Rules) -> Fleet:
    return random_fleet(rules, SystemRandom())
