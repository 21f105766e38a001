"""Fleets as people write them down: one ship a line, such as `carrier A1 horizontal`."""

import math
import re
import unicodedata

import charset_normalizer

from battleship_shared.errors import ErrorCode, Refusal, quoted
from battleship_shared.game.fleet import Fleet, Layout, Placement
from battleship_shared.game.rules import Rules
from battleship_shared.game.ship import Direction
from battleship_shared.game.typed_squares import parse_square

_DIRECTIONS = {
    **dict.fromkeys(["h", "horizontal", "horizontally", "across"], Direction.HORIZONTAL),
    **dict.fromkeys(["v", "vertical", "vertically", "down"], Direction.VERTICAL),
}
# Latin-1 takes any bytes, so a title or comment in some other code page does no harm.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_WORD = re.compile(r"""[^\s,;:|*`()"'\u2018\u2019\u201c\u201d\u2022\u200b\ufeff\x1a]+""")
_FILLER = re.compile(
    r"""
    aircraft[\s_-]*(?=carrier)
    | \bat\b
    | ^\s*\d+[.),;\t]\s*(?=[a-z]{2})  # a numbered list, or a table's index column
    | (?<=\d)\.0+\b                   # a spreadsheet's 2.0
    | \.(?!\w)                        # a full stop
    | (?<=[a-z]\d)(?=[hv]\b) | (?<=[a-z]10)(?=[hv]\b)  # the gap in a1h
    """,
    re.VERBOSE,
)
_LIKE_A_SQUARE = re.compile(r"\b(?:[a-uw-z][ -]?\d{1,2}|\d{1,2}[ -]?[a-z])\b")


def parse_fleet(content: bytes | str, rules: Rules) -> Fleet:
    """Read a fleet file's content. A fault names its line and its cause."""
    layout = Layout(rules)
    titles: list[int] = []
    text = content if isinstance(content, str) else _decode(content)
    for number, line in enumerate(re.split(r"\r*\n|\r", text), start=1):
        words = _words(line.partition("#")[0])
        if not words:
            continue
        if not layout.placements and _is_title(words, rules):
            titles.append(number)
            continue
        try:
            layout.place(_read_line(words, rules))
        except Refusal as fault:
            raise Refusal(ErrorCode.BAD_FLEET, f"Line {number}: {fault}") from None
    try:
        return layout.finish()
    except Refusal as fault:
        skipped = f" Line {titles[-1]} was read as a title, not as a ship." if titles else ""
        raise Refusal(ErrorCode.BAD_FLEET, f"{fault}{skipped}") from None


def parse_placement(ship: str, text: str, rules: Rules) -> Placement:
    """Read where one ship goes, such as `A1 across`. The ship's name may be repeated in the text."""
    return _read_position(ship, [word for word in _words(text) if word != ship], rules)


def _decode(content: bytes) -> str:
    # No threshold, since a table or a list is mostly punctuation, which would be rejected as noise.
    matches = charset_normalizer.from_bytes(content, threshold=math.inf, cp_isolation=_ENCODINGS)
    return str(matches.best())


def _words(line: str) -> list[str]:
    plain = _FILLER.sub(" ", unicodedata.normalize("NFKC", line).lower())
    return [word for word in _WORD.findall(plain) if word.strip("-=\u2013\u2014")]


def _is_title(words: list[str], rules: Rules) -> bool:
    """A line with two of a ship, a square and a direction is meant as a ship, however it is misspelt."""
    signs = (
        any(word in rules.lengths for word in words),
        _LIKE_A_SQUARE.search(" ".join(words)) is not None,
        any(word in _DIRECTIONS for word in words),
    )
    return sum(signs) < 2


def _read_line(words: list[str], rules: Rules) -> Placement:
    ship = next((word for word in words if word in rules.lengths), None)
    if ship is None:
        ships = ", ".join(rules.lengths)
        raise Refusal(
            ErrorCode.BAD_FLEET, f"{quoted(words[0])} is not a {rules.name} ship: those are {ships}."
        )
    words.remove(ship)
    return _read_position(ship, words, rules)


def _read_position(ship: str, words: list[str], rules: Rules) -> Placement:
    found = [word for word in words if word in _DIRECTIONS]
    rest = " ".join(words)
    # `h` is a row too, so in `h 3 v` and `h 3` the first one belongs to the square.
    if "h" in found and sum(character.isalpha() for character in rest) == len("".join(found)):
        found.remove("h")
    if len(found) > 1:
        raise Refusal(ErrorCode.BAD_FLEET, f"The {ship} has two directions: give one ship a line.")
    if found:
        words.remove(found[0])
        if len(words) > 1 and (extra := [word for word in words if len(word) > 1 and word.isalpha()]):
            raise Refusal(
                ErrorCode.BAD_FLEET, f"{quoted(extra[0])} is no square or direction: put notes after a #."
            )
        return Placement(ship, parse_square(" ".join(words)), _DIRECTIONS[found[0]])
    if len(words) > 1 and words[-1].isalpha() and (len(words[-1]) > 1 or not words[-2].isdecimal()):
        raise Refusal(ErrorCode.BAD_FLEET, f"{quoted(words[-1])} is not a direction: write across or down.")
    origin = parse_square(rest)
    if rules.lengths[ship] > 1:
        raise Refusal(ErrorCode.BAD_FLEET, f"The {ship} at {origin} needs a direction: across or down.")
    return Placement(ship, origin, Direction.HORIZONTAL)
