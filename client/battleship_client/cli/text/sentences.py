"""A game's facts as sentences, for a player ("You fire") or for a spectator ("Ada fires")."""

from collections.abc import Sequence

from battleship_client import Picture
from battleship_client.cli.text import rule_text
from battleship_shared import Player, Result, Shot
from battleship_shared.record.entries import Reason
from battleship_shared.record.record import Outcome, Turn

NO_LIVE_GAME = "No game is being played just now"
OTHER_GAME = "Another game of yours has begun."
PRIVATE_SERVER = "a private server on this computer"
REMATCH_OFFERED = "You offer a rematch. Waiting for the answer..."


class Marked(str):
    """A sentence that names the parts of it which a screen may highlight."""

    hits: Sequence[str] = ()
    quotes: Sequence[str] = ()


def label(player: Player) -> str:
    return f"{player.name} (bot)" if player.bot else player.name


def against_computer(game: Picture) -> bool:
    return game.seat == 0 and game.players[1].id.startswith("computer-")


def name(game: Picture, seat: int) -> str:
    """Players of one name are told apart, for those who have no "you" to go by."""
    alike = game.seat is None and game.players[0].name == game.players[1].name
    return f"{game.players[seat].name} ({seat + 1})" if alike else game.players[seat].name


def whose(game: Picture, seat: int) -> str:
    return "your" if seat == game.seat else f"{name(game, seat)}'s"


def does(game: Picture, seat: int, verb: str) -> str:
    return f"You {verb}" if seat == game.seat else f"{name(game, seat)} {verb}s"


def pairing(game: Picture) -> str:
    first, second = map(label, game.players)
    who = f"{first} against {second}" if game.seat is None else f"you against {(second, first)[game.seat]}"
    return f"Game {game.game}: {who}."


def opening(game: Picture) -> str:
    return f"{pairing(game)}\nIt has {rule_text.inline(game.rules, game.turn_seconds)}."


def turn(game: Picture, turn: Turn) -> Marked:
    if turn.auto:
        fires = f"Time is up, so the clock fires for {'you' if turn.by == game.seat else name(game, turn.by)}"
    else:
        fires = does(game, turn.by, "fire")
    told = [_shot(game, 1 - turn.by, shot) for shot in turn.shots]
    sentence = Marked(f"{fires} at {'; '.join(told)}.")
    sentence.hits = [text for text, shot in zip(told, turn.shots, strict=True) if shot.result != Result.MISS]
    return sentence


def said(game: Picture, seat: int, phrase: str) -> Marked:
    quote = f'"{phrase}"'
    sentence = Marked(f"{does(game, seat, 'say')}: {quote}")
    sentence.quotes = [quote]
    return sentence


def _shot(game: Picture, target: int, shot: Shot) -> str:
    if shot.result is Result.SUNK:
        return f"{shot.square}: hit, and {whose(game, target)} {shot.ship} is sunk"
    return f"{shot.square}: {shot.result}"


def ending(game: Picture, outcome: Outcome) -> str:
    return _ending(game, outcome, "You", "The game")


def missed_ending(game: Picture, outcome: Outcome) -> str:
    return f"Game {game.game} ended while you were away, and {_ending(game, outcome, 'you', 'the game')}"


def _ending(game: Picture, outcome: Outcome, you: str, the_game: str) -> str:
    if outcome.winner is None:
        if outcome.reason is Reason.ABORTED:
            return f"{the_game} is aborted, with no winner: a first turn was missed."
        if outcome.reason is Reason.ABANDONED:
            return f"{the_game} was abandoned, with no winner."
        return f"{the_game} is over, with no winner: {outcome.reason}."
    loser = 1 - outcome.winner
    subject = "you" if loser == game.seat else name(game, loser)
    cause = {
        Reason.RESIGNED: f"{subject} resigned",
        Reason.TIMEOUT: f"{subject} missed too many turns in a row",
        Reason.SUNK: f"{whose(game, loser)} whole fleet is sunk",
    }.get(outcome.reason, outcome.reason)
    if game.seat is None:
        return f"{does(game, outcome.winner, 'win')}: {cause}."
    return f"{you} {'lose' if loser == game.seat else 'win'}: {cause}."


def moving_on(game: Picture) -> str:
    away = [name(game, seat) for seat in (0, 1) if not game.online[seat]]
    return f"{f'{away[0]} is' if len(away) == 1 else 'Both players are'} away, so on to another game."


def not_over(game: Picture, resume: str) -> str:
    clock = "" if game.deadline is None else ", and its clock is running"
    return f"Game {game.game} is not over{clock}. To resume it:\n  {resume}"


def presence(game: Picture, seat: int, online: bool) -> str:
    if online:
        return f"{name(game, seat)} is back."
    return f"{name(game, seat)} {'is away' if game.outcome is None else 'has left'}."


def rematch(game: Picture, seat: int) -> str:
    if game.rematch_asked[1 - seat]:
        return f"{does(game, seat, 'accept')} the rematch."
    return f"{does(game, seat, 'offer')} a rematch."


def rematch_agreed(game: Picture) -> str:
    return f"{name(game, 0)} and {name(game, 1)} agree to a rematch."


def watchers(number: int) -> str:
    return {0: "Nobody is watching now.", 1: "1 person is watching."}.get(
        number, f"{number} people are watching."
    )
