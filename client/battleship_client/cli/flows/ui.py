"""What a mode does for the flows: it shows things and asks the player. The flows talk to the server.

A flow races each of these coroutines against the server, so any of them may be cancelled. Any of them may
also raise `Back` or `Quit`.
"""

from enum import Enum, StrEnum, auto
from typing import NoReturn, Protocol

from battleship_client import Invited, Picture, Refusal
from battleship_client.cli.play_options import PlayOptions
from battleship_shared import Fleet, Rules


class Back(Exception):
    """The player is done with this step. The menu comes next, or without one the command ends."""


class Quit(Exception):
    """The player asked to leave the command."""


class SkipGame(Exception):
    """The spectator asked for another game."""


class Alternative(Enum):
    """What a player who is tired of seeking can do instead."""

    INVITE = auto()
    COMPUTER = auto()


class FleetPurpose(StrEnum):
    PLAY = auto()
    INVITE = auto()
    JOIN = auto()
    REMATCH = auto()


class PlayUI(Protocol):
    leaves_with_opponent: bool
    """Whether a finished game is closed once the opponent has left it."""

    def notify(self, *lines: str) -> None:
        """Say something on the way to the next step."""

    def note_open_invites(self, invites: list[Invited]) -> None:
        """A seek is about to begin, and a friend may still join one of these."""

    def announce_other_game(self, game: Picture) -> None:
        """A game of the player's has begun while another is open."""

    async def place_fleet(self, rules: Rules, purpose: FleetPurpose) -> Fleet: ...

    async def accept_invite(self, invite: Invited, *, needs_fleet: bool) -> None:
        """Show its terms, and return to join it, with any fleet that the player placed in the setup."""

    async def seeking(self, options: PlayOptions, fleet: Fleet) -> Alternative:
        """Show the wait for an opponent."""

    async def hosting(self, invite: Invited) -> None:
        """Show the invite's link, and return if the player wants to withdraw it."""

    async def play(self, game: Picture) -> None:
        """Show the game and take the player's moves, until it is over."""

    async def ask_for_rematch(self, game: Picture) -> bool:
        """Whether the player wants one. Any fleet that they placed for it is in the setup."""

    async def wait_for_rematch(self, game: Picture) -> NoReturn:
        """Show that the player has asked."""

    def rematch_refused(self, refusal: Refusal) -> None:
        """Report it and let the player ask again, or raise it."""


class WatchUI(Protocol):
    """Its coroutines may also raise `SkipGame`."""

    follows_rematches: bool

    def notify(self, *lines: str) -> None:
        """Say something on the way to the next game."""

    async def wait_for_any_game(self) -> NoReturn:
        """Show that nobody is playing."""

    async def wait_for_opponent(self, invite: Invited) -> NoReturn:
        """Show that the game has not begun."""

    async def watch(self, game: Picture) -> None:
        """Show the game until it is over."""

    async def pause_on_ending(self) -> None:
        """Leave time to read the ending, before the tour goes on."""

    async def stay_on_ending(self, game: Picture, *, for_rematch: bool) -> None:
        """Return once there is no reason to stay at a game that the spectator named."""
