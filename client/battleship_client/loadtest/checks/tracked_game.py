"""A game in progress: who is at it, and how long its moves take to arrive."""

import asyncio
from array import array
from typing import Protocol

from battleship_client.loadtest.checks.game_checker import GameChecker
from battleship_client.loadtest.checks.view import View
from battleship_client.sdk.address import Address

_UNTIMED = 0.0


class Participant(Protocol):
    """One of the tester's sockets."""

    @property
    def server(self) -> Address: ...

    def drop_socket(self) -> None:
        """Drop the socket on purpose."""

    def wake(self, tracked: "TrackedGame") -> None:
        """The game is to be ended now."""

    def watch_again(self, game: str) -> None:
        """Follow a game again."""

    def leave(self, tracked: "TrackedGame") -> None:
        """Stop following the game."""


class TrackedGame:
    def __init__(self, checker: GameChecker, players: tuple[str, ...]) -> None:
        self.checker = checker
        self.players = players
        self.views: dict[Participant, View] = {}
        self.seated: dict[int, Participant] = {}
        self.playing = 0
        """How many of the views have not seen the end."""
        self.pending_spectators = 0
        """Spectators who have asked to watch it, and have no view yet."""
        self.turn: int | None = None
        self.move_limit: int | None = None
        self.resigning = False
        self.thinking = 0
        self.idle_seconds = 0.0
        """For how many seconds the game has been waiting for the server."""
        self.last_seq = 0
        self.held = 0.0
        """How long the last move kept its players waiting."""
        self.verdict: tuple[int, int, str] | None = None
        """The shots, the clients and the ending that were counted for it."""
        self.verifying: asyncio.Task[None] | None = None
        self.queued = False
        """Its record is waiting for its turn to be fetched."""
        self._sent_at = array("d")

    @property
    def ended(self) -> bool:
        """Whether any socket has seen the end."""
        return self.playing < len(self.views)

    @property
    def strangers(self) -> bool:
        return not all(self.checker.ours)

    @property
    def is_strangers_turn(self) -> bool:
        return self.turn is not None and not self.checker.ours[self.turn] and not self.resigning

    def start_clock(self, number: int, now: float) -> None:
        self._sent_at.extend([_UNTIMED] * (number + 1 - len(self._sent_at)))
        self._sent_at[number] = now

    def void_clock(self, number: int) -> None:
        """The tester itself is delaying this move."""
        self.start_clock(number, _UNTIMED)

    def sent_at(self, number: int) -> float | None:
        return self._sent_at[number] or None if 0 < number < len(self._sent_at) else None
