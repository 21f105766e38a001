"""The short labels that only a screen needs. Whole sentences are in `wording`."""

from rich.text import Text

from battleship_client import Picture
from battleship_client.cli.text import sentences
from battleship_client.cli.text.layout import count, printable
from battleship_shared import Rules


def plain(text: str, style: str = "") -> Text:
    """All words reach the screen through here, so a name is never markup or an escape sequence."""
    return Text(printable(text), style)


def fitted(text: str, columns: int, style: str = "") -> Text:
    line = plain(text, style)
    line.truncate(max(columns, 1), overflow="ellipsis")
    return line


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def about_rules(rules: Rules) -> str:
    fleet = count(len(rules.ships), "ship") + ("" if rules.touching else " that may not touch")
    turn = "Each turn, one shot for every ship you have afloat" if rules.salvo else "One shot a turn"
    return f"{fleet}. {turn}{', and another after a hit' if rules.shoot_again else ''}."


def about_clock(turn_seconds: int | None) -> str:
    return "no clock" if turn_seconds is None else f"{turn_seconds} s a turn"


def about_terms(rules: Rules, turn_seconds: int | None) -> str:
    return f"{rules.name.capitalize()} rules, {about_clock(turn_seconds)}. {about_rules(rules)}"


def headline(game: Picture) -> str:
    if game.outcome is not None:
        return sentences.ending(game, game.outcome)
    if game.turn is None:
        return "The last ship is sunk"
    shots = f": {game.shots_due} shots" if game.shots_due > 1 else ""
    return f"Your turn{shots}" if game.my_turn else f"{sentences.whose(game, game.turn)} turn{shots}"
