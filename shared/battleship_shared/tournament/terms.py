"""What an organiser chooses, and the limits on it."""

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from battleship_shared.game.rules import Rules

MAX_TOURNAMENT_NAME_LENGTH = 60
MAX_GAMES_PER_MATCH = 25
MAX_MINUTES = 90 * 24 * 60
MAX_NO_SHOW_SECONDS = 7 * 24 * 3600
MAX_ARENA_GAMES = 100_000
MAX_BARRED = 2000
MAX_DAYS_AHEAD = 90
MAX_OPEN_DAYS = 30
"""How long a tournament waits for its organiser to start it."""
DEFAULT_MINUTES = 60
DEFAULT_NO_SHOW_SECONDS = 60
NO_SHOWS_TO_DROP = 3

Entrants = Literal["human", "bot", "anyone"]


class TournamentFormat(StrEnum):
    ARENA = auto()
    ROUND_ROBIN = auto()
    KNOCKOUT = auto()


class TournamentStatus(StrEnum):
    OPEN = auto()
    RUNNING = auto()
    FINISHED = auto()


class EntrantState(StrEnum):
    IDLE = auto()
    READY = auto()
    PLAYING = auto()
    ELIMINATED = auto()
    LEFT = auto()
    DROPPED = auto()
    REMOVED = auto()


MAX_ENTRANTS = {
    TournamentFormat.ARENA: 2000,
    TournamentFormat.ROUND_ROBIN: 64,
    TournamentFormat.KNOCKOUT: 512,
}


class TournamentTerms(Struct, frozen=True):
    """This is stored: add fields only with defaults."""

    name: str
    format: TournamentFormat
    rules: Rules
    turn_seconds: int
    games_per_match: int = 1
    no_show_seconds: int = DEFAULT_NO_SHOW_SECONDS
    minutes: float | None = None
    entrants: Entrants = "anyone"
    rated: bool = False
    listed: bool = False
