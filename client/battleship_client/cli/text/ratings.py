"""Ratings in words."""

from battleship_client import Picture, RatingChange
from battleship_client.cli.text import sentences

PROVISIONAL = "A ? marks a provisional rating, which is still uncertain."
GUEST_JOINS = "You are a guest, so it will not be rated."
NOT_COUNTED = "This game did not count for ratings. Both must fire, one must win, and a pair gets ten a day."
STILL_COUNTING = "The new ratings are not in yet. They will show on the profiles."


def figure(rating: int, provisional: bool) -> str:
    return f"{rating}{'?' * provisional}"


def changes(game: Picture) -> list[str]:
    """For a game that was being played as a rated one, and is over: a sentence a seat, the reader's first."""
    if not game.rating_changes:
        return [STILL_COUNTING if game.rated else NOT_COUNTED]
    seats = (1, 0) if game.seat == 1 else (0, 1)
    return [_change(game, seat, game.rating_changes[seat]) for seat in seats]


def _change(game: Picture, seat: int, change: RatingChange) -> str:
    whose = "Your" if seat == game.seat else sentences.whose(game, seat)
    provisional = ", and is provisional" if change.provisional else ""
    step = f"from {change.before} to {change.after} ({change.after - change.before:+})"
    return f"{whose} {game.rules.name} rating goes {step}{provisional}."
