"""One player's rated games on one ladder. Each game is a rating period, and so is each week without one."""

from msgspec import Struct

from battleship_shared.rating import glicko2
from battleship_shared.rating.glicko2 import UNRATED, Glicko
from battleship_shared.record.entries import RatingChange

PROVISIONAL_ABOVE = 110
HISTORY_LENGTH = 50
_WEEK = 7 * 86_400_000


class Career(Struct, frozen=True, array_like=True):
    """This is stored: add fields only at the end, with defaults."""

    glicko: Glicko = UNRATED
    games: int = 0
    played_at: int = 0
    history: tuple[int, ...] = ()

    def at(self, now: int) -> Glicko:
        return glicko2.rest(self.glicko, max(0, now - self.played_at) // _WEEK)

    def after(self, opponent: "Career", won: bool, now: int) -> "Career":
        glicko = glicko2.rate(self.at(now), [(opponent.at(now), won)])
        history = (*self.history, round(glicko.rating))[-HISTORY_LENGTH:]
        return Career(glicko, self.games + 1, max(now, self.played_at), history)


def is_provisional(glicko: Glicko) -> bool:
    return round(glicko.deviation) > PROVISIONAL_ABOVE


def change(before: Career, after: Career) -> RatingChange:
    return RatingChange(round(before.glicko.rating), round(after.glicko.rating), is_provisional(after.glicko))
