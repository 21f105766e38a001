"""Hunts on a chessboard's black squares, and closes in after a hit."""

import random


def aim(view):
    unshot = view.unshot
    beside_a_hit = [near for hit in view.hits for near in hit.neighbours if near in unshot]
    black = [square for square in unshot if (square.row + square.column) % 2 == 0]
    return random.choice(beside_a_hit or black or unshot)
