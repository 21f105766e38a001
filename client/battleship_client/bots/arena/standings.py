"""What the games add up to. Every interval is a 95% one."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from msgspec import Struct

from battleship_client.bots.arena.duel import Duel, Terms
from battleship_client.bots.arena.tournament import Match
from battleship_client.bots.bot import BotError

_Z = statistics.NormalDist().inv_cdf(0.975)
# Student's t for 1 to 4 degrees of freedom. From there on, the series in `_t` is good to 1%.
_FEW_T = (12.706, 4.303, 3.182, 2.776)
_DIGITS = 4


class Estimate(Struct):
    value: float
    low: float | None
    high: float | None


class Fault(Struct):
    """All that went wrong at one line, with the message of the first game in which it did."""

    place: str
    message: str
    games: int


class Standing(Struct):
    name: str
    games: int
    wins: int
    win_rate: Estimate | None
    mean_shots: Estimate | None
    histogram: dict[int, int]
    faults: list[Fault]


class MatchResult(Struct):
    bots: tuple[str, str]
    games: int
    wins: list[int]


class Report(Struct):
    rules: str
    seed: int
    own_fleets: bool
    games: int
    complete: bool
    bots: list[Standing]
    matches: list[MatchResult]


class Standings:
    def __init__(self, specs: Sequence[str], terms: Terms) -> None:
        self.names = names = _names(specs)
        self._terms = terms
        self._matches = {
            (first, second): MatchResult((names[first], names[second]), 0, [0, 0])
            for first, second in combinations(range(len(specs)), 2)
        }
        self._shots: list[Counter[int]] = [Counter() for _ in specs]
        self._faults: list[dict[str, tuple[tuple[Match, int], Fault]]] = [{} for _ in specs]
        self.total = len(self._matches) * terms.games

    def add(self, match: Match, duel: Duel) -> list[BotError]:
        """Count a game, and give back those of its faults that are at a new place."""
        self._matches[match].games += 1
        if duel.winner is not None:
            self._matches[match].wins[duel.winner] += 1
        fresh = []
        for entrant, shots, error in zip(match, duel.shots, duel.faults, strict=True):
            if shots is not None:
                self._shots[entrant][shots] += 1
            if error is not None:
                when = (match, duel.number)
                first, fault = self._faults[entrant].get(error.place, (when, Fault(error.place, "", 0)))
                if when <= first:
                    first, fault.message = when, str(error)
                fault.games += 1
                self._faults[entrant][error.place] = (first, fault)
                if fault.games == 1:
                    fresh.append(error)
        return fresh

    def report(self) -> Report:
        """The best bot comes first."""
        bots = sorted(map(self._standing, range(len(self.names))), key=_rank)
        terms, matches = self._terms, list(self._matches.values())
        games = sum(match.games for match in matches)
        return Report(
            terms.rules.name, terms.seed, terms.own_fleets, games, games == self.total, bots, matches
        )

    def _standing(self, entrant: int) -> Standing:
        played = [
            (result, match.index(entrant)) for match, result in self._matches.items() if entrant in match
        ]
        games = sum(result.games for result, _ in played)
        wins = sum(result.wins[seat] for result, seat in played)
        shots = self._shots[entrant]
        faults = [fault for _, fault in sorted(self._faults[entrant].values(), key=lambda seen: seen[0])]
        histogram = dict(sorted(shots.items()))
        rate, mean = proportion(wins, games), average(list(shots.elements()))
        return Standing(self.names[entrant], games, wins, rate, mean, histogram, faults)


def proportion(successes: int, trials: int) -> Estimate | None:
    """Wilson's interval, which stays sensible at 0% and 100%."""
    if not trials:
        return None
    middle = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z / (trials + _Z**2) * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return _estimate(successes / trials, abs(middle - margin), middle + margin)


def average(values: Sequence[int]) -> Estimate | None:
    """Student's interval, which takes two values or more."""
    if len(values) < 2:
        return Estimate(values[0], None, None) if values else None
    mean = statistics.fmean(values)
    margin = _t(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return _estimate(mean, mean - margin, mean + margin)


def _t(freedom: int) -> float:
    if freedom <= len(_FEW_T):
        return _FEW_T[freedom - 1]
    return _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)


def _estimate(*figures: float) -> Estimate:
    return Estimate(*(round(figure, _DIGITS) for figure in figures))


def _rank(bot: Standing) -> tuple[float, float]:
    return -bot.win_rate.value if bot.win_rate else 0, bot.mean_shots.value if bot.mean_shots else math.inf


def _names(specs: Sequence[str]) -> list[str]:
    """A file goes by its stem, unless that would not tell it from another, as with a class's `*/bot.py`."""
    stems = Counter(Path(spec).stem for spec in set(specs))
    names: list[str] = []
    for place, spec in enumerate(specs):
        name = Path(spec).stem if stems[Path(spec).stem] == 1 else spec
        names.append(f"{name} ({earlier + 1})" if (earlier := specs[:place].count(spec)) else name)
    return names
