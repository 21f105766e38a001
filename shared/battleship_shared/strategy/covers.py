"""The ways in which the ships afloat could explain the open hits."""

from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from battleship_shared.strategy.bitboard import BIT, Berth
from battleship_shared.strategy.survey import Survey

EFFORT = 9000
"""How many berths one search may try. This count, not a clock, bounds a move, so a move can be repeated."""
_CRAMPED = 1e-4
"""Stands in for the ways of a ship that has none in the open sea, and so must be on a hit."""
_PROMISE = 12.0
"""About how much of its weight a partial cover loses for each hit that it has yet to explain."""


class Cover(NamedTuple):
    """Ships that lie on all the open hits between them. `weight` is in proportion to how likely that is."""

    weight: float
    berths: tuple[Berth, ...]
    reach: int


def covers(survey: Survey, ways: Mapping[int, float], rim: float = 1) -> list[Cover]:
    """Every cover, or the likeliest where there are too many; none if the search finds none within its bound.

    `ways` is how many ways each length has in the open sea. A ship that is used for a hit gives those up,
    so it divides the cover's weight by them. A berth along the rim counts `rim` times.
    """
    choices = [
        (BIT[hit], {length: found for length in survey.afloat if (found := survey.berths(hit, length))})
        for hit in survey.chart.hits
    ]
    # The hits with the fewest explanations go first: they branch least and rule out most.
    choices.sort(key=lambda choice: sum(map(len, choice[1].values())))
    afloat = tuple(survey.afloat.elements())
    partial: list[tuple[float, tuple[Berth, ...], int, tuple[int, ...]]] = [(1.0, (), 0, afloat)]
    effort = EFFORT
    for index, (hit, berths) in enumerate(choices):
        allowance = effort // (len(choices) - index)
        if len(partial) * sum(map(len, berths.values())) > allowance:
            partial.sort(key=lambda each: -each[0] * _PROMISE ** (each[2] & survey.hits).bit_count())
        longer = []
        limit = effort - allowance
        for each in partial:
            weight, used, reach, left = each
            if effort < limit:
                break
            effort -= 1
            if reach & hit:
                longer.append(each)
                continue
            for length, options in berths.items():
                if length not in left:
                    continue
                effort -= len(options)
                at = left.index(length)
                rest = left[:at] + left[at + 1 :]
                share = weight * left.count(length) / (ways[length] or _CRAMPED)
                unexplained = survey.hits & ~reach
                # The other ships can take all their squares but one in hits: this one must take the rest.
                needed = unexplained.bit_count() - sum(rest) + len(rest)
                longer += [
                    (share * rim if berth.on_rim else share, (*used, berth), reach | berth.reach, rest)
                    for berth in options
                    if not berth.body & reach
                    if needed < 2 or (berth.body & unexplained).bit_count() >= needed
                ]
        partial = longer
    partial.sort(key=itemgetter(0), reverse=True)
    return [Cover(*each[:3]) for each in partial[: EFFORT // (4 * len(afloat) ** 2 or 1) * 4]]


def lone_berths(survey: Survey) -> list[Cover]:
    """A stand-in for when no cover was found: each ship on its own, the likelier the more hits it explains."""
    found = {
        berth: None
        for hit in survey.chart.hits
        for length in survey.afloat
        for berth in survey.berths(hit, length)
    }
    return [Cover(_PROMISE ** (each.body & survey.hits).bit_count(), (each,), each.reach) for each in found]
