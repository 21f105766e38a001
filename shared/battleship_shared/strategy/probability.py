"""The estimated chance that a shot at each square would hit.

Counting whole fleets would take seconds. This counts the covers of the open hits, and then spreads each other
ship over the berths that those covers leave, allowing for the room that ships take from each other.
"""

from collections.abc import Mapping
from math import prod

from battleship_shared.game.chart import Chart
from battleship_shared.game.square import SQUARES, Square
from battleship_shared.strategy.bitboard import ACROSS, Heading, clashes, counts, headings
from battleship_shared.strategy.covers import Cover, covers, thinned
from battleship_shared.strategy.survey import Survey

_CLOSE_LOOKS = 400
"""For how many pairs of a cover and a length the room left is counted exactly."""
_SHARES = 200
"""Covers are added up in whole shares, which with their rounding must fit a bitboard's byte."""
_CROWDING = 0.7
"""Damps the push between ships: each is reckoned as if the others stood still, but they give way too."""
_TRACE = 0.002

Origins = tuple[int, ...]
"""Where a ship fits, for each of its headings."""


def hit_probabilities(chart: Chart) -> dict[Square, float]:
    """For each unshot square, an estimate from 0 to 1 that takes every legal fleet as equally likely.

    It is exact when one ship is left.
    """
    survey = Survey(chart)
    free = {length: _fits(length, survey.open_sea) for length in survey.afloat}
    ways = {length: _ways(origins) for length, origins in free.items()}
    every = covers(survey, ways)
    found = thinned(every, _CLOSE_LOOKS // (len(free) or 1), survey.hits)
    rooms = [
        {length: _fits(length, survey.open_sea & ~reach) for length in set(left)}
        for _, _, reach, left in found
    ]
    likelihoods = _likelihoods(found, rooms, ways)

    chances = [0.0] * len(SQUARES)
    unhit = dict.fromkeys(free, 0.0)
    for (_, berths, _, left), likelihood in zip(found, likelihoods, strict=True):
        for berth in berths:
            for number in berth.numbers:
                chances[number] += likelihood
        for length in left:
            unhit[length] += likelihood
    for length, ships in unhit.items():
        if ships and ways[length]:
            rivals = {other: count - (other == length) for other, count in unhit.items() if ways[other]}
            shares = _shares(length, rooms, likelihoods) or [list(counts(each)) for each in free[length]]
            weights = [
                _crowded(heading, share, rivals, free, survey.touching)
                for heading, share in zip(headings(length), shares, strict=True)
            ]
            _spread(chances, length, weights, ships)
    if len(found) < len(every):
        # A square that only the covers left out of the sample cross is unlikely, but not impossible.
        for number in {n for berth in {b for cover in every for b in cover[1]} for n in berth.numbers}:
            chances[number] = chances[number] or _TRACE
    return {square: min(chances[square.number], 1.0) for square in chart.unshot}


def _fits(length: int, room: int) -> Origins:
    return tuple([heading.fits(room) for heading in headings(length)])


def _ways(origins: Origins) -> int:
    return sum(map(int.bit_count, origins))


def _likelihoods(found: list[Cover], rooms: list[dict[int, Origins]], ways: Mapping[int, int]) -> list[float]:
    """Each cover's chance, given the room that it leaves to the other ships."""
    likelihoods = [
        weight * prod(_ways(room[length]) / (ways[length] or 1) for length in left)
        for (weight, _, _, left), room in zip(found, rooms, strict=True)
    ]
    if not any(likelihoods):
        likelihoods = [cover[0] for cover in found]
    total = sum(likelihoods)
    return [likelihood / total for likelihood in likelihoods]


def _shares(length: int, rooms: list[dict[int, Origins]], likelihoods: list[float]) -> list[list[float]]:
    """For each heading and origin, how much of the covers' chance leaves that berth free."""
    options = [
        (likelihood / ways, room[length])
        for room, likelihood in zip(rooms, likelihoods, strict=True)
        if likelihood and (ways := _ways(room.get(length, ())))
    ]
    if not options:
        return []
    total = sum(weight for weight, _ in options)
    shares = []
    for index in range(len(headings(length))):
        summed = anywhere = given = 0
        due = 0.5
        for weight, origins in options:
            due += _SHARES * weight / total
            summed += origins[index] * (int(due) - given)
            given = int(due)
            anywhere |= origins[index]
        # A berth that only unlikely covers leave free gets no whole share, yet it is possible.
        shares.append([a or b / 4 for a, b in zip(counts(summed), counts(anywhere), strict=True)])
    return shares


def _crowded(
    heading: Heading,
    weights: list[float],
    rivals: Mapping[int, float],
    free: Mapping[int, Origins],
    touching: bool,
) -> list[float]:
    """Weigh each berth by the chance that no other unhit ship is in its way: this is what favours the rim."""
    for length, ships in rivals.items():
        if ships > 1e-6:
            pairs = zip(headings(length), free[length], strict=True)
            blocked = counts(sum(clashes(heading, other, origins, touching) for other, origins in pairs))
            ways, power = _ways(free[length]) + 0.01, ships * _CROWDING
            clear = {count: (1 - count / ways) ** power for count in set(blocked)}
            weights = [weight * clear[count] for weight, count in zip(weights, blocked, strict=True)]
    return weights


def _spread(chances: list[float], length: int, weights: list[list[float]], ships: float) -> None:
    scale = ships / sum(map(sum, weights))
    for heading, by_origin in zip(headings(length), weights, strict=True):
        steps = [shift // ACROSS for shift in heading.shifts]
        for origin, weight in enumerate(by_origin):
            if weight:
                for step in steps:
                    chances[origin + step] += weight * scale
