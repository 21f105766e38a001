"""A game's facts as sentences, for a player ("You fire") or for a spectator ("Ada fires")."""

from battleship_client import Picture
from battleship_shared import Player, Result, Rules, Shot
from battleship_shared.record.entries import Reason
from battleship_shared.record.record import Outcome, Turn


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


def rules(rules: Rules, turn_seconds: int | None) -> str:
    turn = "one shot a turn for each of your ships afloat" if rules.salvo else "one shot a turn"
    again = ", and another after a hit" if rules.shoot_again else ""
    touching = "" if rules.touching else "; ships never touch"
    clock = "no clock" if turn_seconds is None else f"a {turn_seconds}-second clock"
    return f"{rules.name} rules: {turn}{again}{touching}; {clock}"


def opening(game: Picture) -> str:
    first, second = map(label, game.players)
    who = f"{first} against {second}" if game.seat is None else f"you against {(second, first)[game.seat]}"
    return f"Game {game.game}: {who}.\nIt has {rules(game.rules, game.turn_seconds)}."


def turn(game: Picture, turn: Turn) -> str:
    if turn.auto:
        fires = f"Time is up, so the clock fires for {'you' if turn.by == game.seat else name(game, turn.by)}"
    else:
        fires = does(game, turn.by, "fire")
    return f"{fires} at {'; '.join(_shot(game, 1 - turn.by, shot) for shot in turn.shots)}."


def _shot(game: Picture, target: int, shot: Shot) -> str:
    if shot.result is Result.SUNK:
        return f"{shot.square}: hit, and {whose(game, target)} {shot.ship} is sunk"
    return f"{shot.square}: {shot.result}"


def ending(game: Picture, outcome: Outcome) -> str:
    if outcome.winner is None:
        if outcome.reason is Reason.ABORTED:
            return "The game is aborted, with no winner: a first turn was missed."
        if outcome.reason is Reason.ABANDONED:
            return "The game was abandoned, with no winner."
        return f"The game is over, with no winner: {outcome.reason}."
    loser = 1 - outcome.winner
    subject = "you" if loser == game.seat else name(game, loser)
    cause = {
        Reason.RESIGNED: f"{subject} resigned",
        Reason.TIMEOUT: f"{subject} missed too many turns in a row",
        Reason.SUNK: f"{whose(game, loser)} whole fleet is sunk",
    }.get(outcome.reason, outcome.reason)
    verdict = "You lose" if loser == game.seat else does(game, outcome.winner, "win")
    return f"{verdict}: {cause}."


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
