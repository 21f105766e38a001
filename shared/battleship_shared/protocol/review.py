"""The review of a finished game. Its probabilities are estimates, and so is all that follows from them."""

from msgspec import Struct

from battleship_shared.game.shot import Result
from battleship_shared.game.square import Square


class ShotReview(Struct, frozen=True, gc=False):
    """One shot, judged by what its shooter could know. Probabilities run from 0 to 1.

    `accuracy` and `luck` are the shooter's, over the game up to and including this shot.
    """

    square: Square
    result: Result
    probability: float
    best: Square
    best_probability: float
    accuracy: float | None
    luck: float


class TurnReview(Struct, frozen=True, gc=False):
    """One move: a shot, or a salvo, whose shots were all aimed by the same knowledge and share one heatmap.

    `heatmap` is the hit probability before the move, in whole percent, of A1, A2 ... J10. It has 0 only for
    a square that was already shot or where no ship was found to fit.
    `auto` marks a move that the clock fired.
    """

    by: int
    auto: bool
    heatmap: tuple[int, ...]
    shots: tuple[ShotReview, ...]


class PlayerReview(Struct, frozen=True, gc=False):
    """One player's whole game.

    `accuracy`, from 0 to 1, is the hits to be expected from their shots over those from the best squares.
    It leaves out shots that the clock fired, and is null if that leaves none.
    `luck` is `hits` less `expected_hits`.
    """

    shots: int
    hits: int
    expected_hits: float
    accuracy: float | None
    luck: float


class Review(Struct, frozen=True):
    """`turns[n]` reviews the record's `turns[n]`, and `players[n]` is seat n."""

    game: str
    turns: tuple[TurnReview, ...]
    players: tuple[PlayerReview, ...]
