"""A rule set and a clock in words. `_how_to_play` is the one description; the rest frame it."""

from battleship_client.cli.text.layout import count
from battleship_shared import Rules


def inline(rules: Rules, turn_seconds: int | None, rated: bool = False) -> str:
    """For the middle of a sentence."""
    clock = "no clock" if turn_seconds is None else f"a {turn_seconds}-second clock"
    return f"{rules.name} rules: {_how_to_play(rules)}; {clock}{'; rated' * rated}"


def summary(rules: Rules) -> str:
    return f"{count(len(rules.ships), 'ship')}. {_how_to_play(rules).capitalize()}."


def clock_label(turn_seconds: int | None) -> str:
    return "no clock" if turn_seconds is None else f"{turn_seconds} s a turn"


def terms(rules: Rules, turn_seconds: int | None, rated: bool = False) -> str:
    return (
        f"{rules.name.capitalize()} rules, {clock_label(turn_seconds)}{', rated' * rated}. {summary(rules)}"
    )


def _how_to_play(rules: Rules) -> str:
    turn = "one shot a turn for each of your ships afloat" if rules.salvo else "one shot a turn"
    again = ", and another after a hit" if rules.shoot_again else ""
    touching = "" if rules.touching else "; ships never touch"
    return f"{turn}{again}{touching}"
