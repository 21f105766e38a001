"""The computer answers at once, so what the player is shown runs a little behind the game."""

import asyncio
import copy

from battleship_client import Picture
from battleship_client.cli.text.sentences import against_computer
from battleship_shared import Chart

PACE_SECONDS = 0.7


class Pacer:
    """It holds back each of the computer's moves until `release`, and nobody else's."""

    def __init__(self, game: Picture, *, paced: bool) -> None:
        self._game = game
        self._paced = paced and against_computer(game)
        unanswered = game.outcome is None and all(turn.by != game.seat for turn in game.turns)
        self._moves = 0 if unanswered else len(game.turns)

    @property
    def holding(self) -> bool:
        return self._catch_up() < len(self._game.turns)

    def release(self) -> None:
        self._moves = self._catch_up() + 1

    def shown(self) -> Picture:
        """A copy of the picture without the moves held back, which later messages do not change."""
        game, moves = self._game, self._catch_up()
        then = copy.copy(game)
        then.turns = game.turns[:moves]
        then.charts = (Chart(game.rules), Chart(game.rules))
        then.rematch_asked = list(game.rematch_asked)
        for turn in then.turns:
            for shot in turn.shots:
                then.charts[1 - turn.by].mark(shot)
        if moves < len(game.turns):
            then.turn, then.shots_due = game.turns[moves].by, len(game.turns[moves].shots)
            then.outcome, then.rematch_asked = None, [False, False]
        return then

    def _catch_up(self) -> int:
        """Pass the moves that need no pause, and say how many may be shown."""
        turns = self._game.turns
        self._moves = min(self._moves, len(turns))
        while self._moves < len(turns) and not (self._paced and turns[self._moves].by != self._game.seat):
            self._moves += 1
        return self._moves


async def pause() -> None:
    await asyncio.sleep(PACE_SECONDS)
