"""The order of the games: every pair plays two before any pair plays more."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

Match = tuple[int, int]
"""Two bots, by their places in the list of entrants."""
Fixture = tuple[Match, range]
"""The numbers of the games that they play one after the other."""

MOST_GAMES = 1000
_GAMES_IN_ALL = 6000


def default_games(bots: int) -> int:
    """For each pair. The number is even, since games come in twos."""
    pairs = max(1, bots * (bots - 1) // 2)
    return max(2, min(MOST_GAMES, _GAMES_IN_ALL // pairs // 2 * 2))


def fixtures(places: Sequence[int], games: int) -> Iterator[Fixture]:
    matches = list(round_robin(places))
    for start in range(0, games, 2):
        for match in matches:
            yield match, range(start, min(start + 2, games))


def round_robin(places: Sequence[int]) -> Iterator[Match]:
    """By the circle method, so that each bot plays once in a round."""
    circle: list[int | None] = [*places, *[None] * (len(places) % 2)]
    for _ in range(len(circle) - 1):
        for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one is not None and other is not None:
                yield min(one, other), max(one, other)
        circle.insert(1, circle.pop())


class FixtureQueue:
    """Hands fixtures to threads. However they are timed, each bot gets its own one at a time, in order."""

    def __init__(self, upcoming: Iterable[Fixture], look_ahead: int) -> None:
        self._upcoming = iter(upcoming)
        self._waiting = list(islice(self._upcoming, look_ahead))
        self._busy: set[int] = set()
        self._changed = threading.Condition()

    def __iter__(self) -> Iterator[Fixture]:
        """Each thread has an iterator of its own. A fixture is over when its thread asks for the next."""
        while fixture := self._take():
            yield fixture
            with self._changed:
                self._busy.difference_update(fixture[0])
                self._changed.notify_all()

    def _take(self) -> Fixture | None:
        with self._changed:
            while self._waiting:
                spoken_for = set(self._busy)
                for at, (match, _) in enumerate(self._waiting):
                    if spoken_for.isdisjoint(match):
                        self._busy.update(match)
                        self._waiting.extend(islice(self._upcoming, 1))
                        return self._waiting.pop(at)
                    spoken_for.update(match)
                self._changed.wait()
            return None
