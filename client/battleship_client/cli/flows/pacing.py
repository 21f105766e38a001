"""The computer answers at once, so the screen runs a little behind the game."""

import copy

from battleship_client import Picture
from battleship_shared import Chart


def as_of(game: Picture, moves: int) -> Picture:
    """A copy of the picture as it stood after that many moves, which later messages do not change."""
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
