"""What a host can choose about how games are run and kept."""

from dataclasses import dataclass

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
MAX_TURN_SECONDS = 3600


@dataclass(frozen=True)
class Retention:
    """Each is a length of time in milliseconds."""

    games: int = 90 * DAY
    bot_games: int = DAY
    guests: int = 365 * DAY
    idle: int = 7 * DAY
    """A game or invite with no clock running is abandoned this long after its last move."""
    unattended: int = 5 * MINUTE
    """A clocked game that nobody is connected to is abandoned this long after its deadline."""

    @property
    def unfinished(self) -> int:
        """The life of an unfinished game's keys: a backstop, since the sweep ends such games long before."""
        return self.idle + self.unattended + max(self.games, self.bot_games) + DAY


@dataclass(frozen=True)
class Settings:
    turn_seconds: int = 30
    public_url: str | None = None
    retention: Retention = Retention()
