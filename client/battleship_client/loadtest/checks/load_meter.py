"""How much of the load that was asked for is there, and what keeps the rest away."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Protocol

from battleship_client.loadtest.checks.tracked_game import TrackedGame
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Load, Stats
from battleship_shared import ErrorCode

LIMITS = (ErrorCode.RATE_LIMITED, ErrorCode.LIMIT_REACHED)
"""A server that says these is up, and turns the load away. That is never an outage."""
_ORDINARY_WAIT = 1
"""Seconds. Waiting this long for a move or for the next game is part of playing."""


class Obstacle(StrEnum):
    """The causes that are not error codes."""

    NO_MOVE = auto()
    NO_NEW_GAME = auto()
    NO_RECORD = auto()
    DISCONNECTED = auto()


class Visitor(Protocol):
    is_player: bool

    @property
    def obstacle(self) -> str:
        """Why it has no game just now."""


class LoadMeter:
    def __init__(self, plan: Plan, stats: Stats) -> None:
        self._plan = plan
        self._stats = stats
        self._absent: dict[Visitor, float] = {}
        """For how many seconds each has been without a game."""

    def note_presence(self, visitor: Visitor, present: bool) -> None:
        if present:
            self._absent.pop(visitor, None)
        else:
            self._absent.setdefault(visitor, 0)

    def tick(self, seconds: float, games: Iterable[TrackedGame]) -> None:
        window, players = self._stats.window, 2 * self._plan.games
        window.players.asked += players * seconds
        window.spectators.asked += self._plan.spectators * seconds
        window.seated += (players - sum(visitor.is_player for visitor in self._absent)) * seconds
        for visitor in self._absent:
            waited = self._absent[visitor] = self._absent[visitor] + seconds
            if waited > _ORDINARY_WAIT or visitor.obstacle in LIMITS:
                load = window.players if visitor.is_player else window.spectators
                self._lose(load, visitor.obstacle, seconds, waited)
        waiting = [game for game in games if game.idle_seconds > _ORDINARY_WAIT and _awaits_server(game)]
        self._stats.waiting = len(waiting)
        for game in waiting:
            self._lose(window.players, Obstacle.NO_MOVE, len(game.seated) * seconds, game.idle_seconds)

    def _lose(self, load: Load, cause: str, socket_seconds: float, waited: float) -> None:
        load.lost[cause] += socket_seconds
        if self._plan.outages_planned and cause not in LIMITS and waited <= self._plan.stall:
            load.planned += socket_seconds


def _awaits_server(game: TrackedGame) -> bool:
    return not (game.thinking or game.ended or game.is_strangers_turn)
