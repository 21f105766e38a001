"""Glicko-2, as in Mark Glickman's "Example of the Glicko-2 system". The Greek names are the paper's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

TAU = 0.5
"""How quickly volatility may change."""
_SCALE = 173.7178
_TOLERANCE = 1e-6


class Glicko(NamedTuple):
    rating: float = 1500
    deviation: float = 350
    volatility: float = 0.06


UNRATED = Glicko()


def rate(player: Glicko, results: Sequence[tuple[Glicko, float]]) -> Glicko:
    """The player after one rating period. A result is an opponent and a score: 1 for a win, 0 for a loss."""
    if not results:
        return rest(player, 1)
    phi = player.deviation / _SCALE
    information = surprise = 0.0
    for opponent, score in results:
        g = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
        expected = 1 / (1 + math.exp(-g * (player.rating - opponent.rating) / _SCALE))
        information += g**2 * expected * (1 - expected)
        surprise += g * (score - expected)
    v = 1 / information
    sigma = _volatility(player.volatility, phi, v, delta=v * surprise)
    phi = 1 / math.sqrt(1 / (phi**2 + sigma**2) + information)
    return Glicko(player.rating + _SCALE * phi**2 * surprise, min(_SCALE * phi, UNRATED.deviation), sigma)


def rest(player: Glicko, periods: int) -> Glicko:
    """The player after that many periods without a game: less certain, but never less so than a newcomer."""
    deviation = math.sqrt(player.deviation**2 + periods * (_SCALE * player.volatility) ** 2)
    return player._replace(deviation=min(deviation, UNRATED.deviation))


def _volatility(sigma: float, phi: float, v: float, delta: float) -> float:
    """The paper's step 5: the root of `f`, by the Illinois algorithm."""
    start = math.log(sigma**2)

    def f(x: float) -> float:
        spread = phi**2 + v + math.exp(x)
        return math.exp(x) * (delta**2 - spread) / (2 * spread**2) - (x - start) / TAU**2

    a = start
    if delta**2 > phi**2 + v:
        b = math.log(delta**2 - phi**2 - v)
    else:
        b = start - TAU
        while f(b) < 0:
            b -= TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return math.exp(a / 2)
