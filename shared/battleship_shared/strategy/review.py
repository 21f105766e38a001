"""Reviewing a finished game: how good each shot was, and how lucky. The record must be a true one."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from battleship_shared.game.chart import Chart
from battleship_shared.game.shot import Result, Shot
from battleship_shared.game.square import SQUARES, Square
from battleship_shared.protocol.review import PlayerReview, Review, ShotReview, TurnReview
from battleship_shared.record.record import Record
from battleship_shared.strategy.probability import hit_probabilities

_DIGITS = 4


def review(record: Record) -> Review:
    return assemble_review(record, review_steps(record))


def review_steps(record: Record, seats: Container[int] = (0, 1)) -> Iterator[TurnReview]:
    """One short step for each turn of those seats, so that a server can do other work in between."""
    targets = (Chart(record.rules), Chart(record.rules))
    tallies = (_Tally(), _Tally())
    for turn in record.turns:
        if turn.by not in seats:
            continue
        chart, tally = targets[turn.by], tallies[turn.by]
        exact = hit_probabilities(chart)
        chances = {square: round(chance, _DIGITS) for square, chance in exact.items()}
        bests = _best_squares(chances, [shot.square for shot in turn.shots])
        shots = []
        for shot, best in zip(turn.shots, bests, strict=True):
            chance = chances[shot.square]
            tally.add(shot, chance, chances[best], turn.auto)
            shots.append(
                ShotReview(shot.square, shot.result, chance, best, chances[best], tally.accuracy, tally.luck)
            )
            chart.mark(shot)
        heatmap = tuple(_percent(exact.get(square, 0)) for square in SQUARES)
        yield TurnReview(turn.by, turn.auto, heatmap, tuple(shots))


def assemble_review(record: Record, steps: Iterable[TurnReview]) -> Review:
    turns = tuple(steps)
    players = (
        _player([shot for turn in turns if turn.by == seat for shot in turn.shots]) for seat in range(2)
    )
    return Review(record.game, turns, tuple(players))


class _Tally:
    def __init__(self) -> None:
        self._aimed = self._possible = self._luck = 0.0

    def add(self, shot: Shot, chance: float, best_chance: float, auto: bool) -> None:
        self._luck += (shot.result is not Result.MISS) - chance
        if not auto:
            self._aimed += chance
            self._possible += best_chance

    @property
    def accuracy(self) -> float | None:
        return round(self._aimed / self._possible, _DIGITS) if self._possible else None

    @property
    def luck(self) -> float:
        return round(self._luck, _DIGITS)


def _best_squares(chances: Mapping[Square, float], fired: Sequence[Square]) -> list[Square]:
    """What to compare each shot with: itself if it is in the best salvo, else a square of that left out.

    So the order of a salvo does not matter, and neither does the choice between equal squares.
    """
    best = sorted(chances, key=lambda square: (-chances[square], square not in fired))[: len(fired)]
    left_out = (square for square in best if square not in fired)
    return [square if square in best else next(left_out) for square in fired]


def _percent(chance: float) -> int:
    return max(round(100 * chance), 1) if chance else 0


def _player(shots: Sequence[ShotReview]) -> PlayerReview:
    return PlayerReview(
        shots=len(shots),
        hits=sum(shot.result is not Result.MISS for shot in shots),
        expected_hits=round(sum(shot.probability for shot in shots), _DIGITS),
        accuracy=shots[-1].accuracy if shots else None,
        luck=shots[-1].luck if shots else 0.0,
    )
