"""A player, and what may be a player's name."""

import unicodedata

from msgspec import Struct

from battleship_shared.errors import ErrorCode, Refusal

MAX_NAME_LENGTH = 24
_CONTROL_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
# Other format characters stay legal: Persian, Indic scripts and emoji need the zero-width joiners.
_DIRECTION_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


class Player(Struct, frozen=True, gc=False):
    id: str
    name: str
    bot: bool


def check_name(name: str) -> str:
    """Return the name as it will be shown: composed, and without spaces around it."""
    for character in name:
        if character in _DIRECTION_CONTROLS or unicodedata.category(character) in _CONTROL_CATEGORIES:
            raise Refusal(
                ErrorCode.BAD_NAME,
                f"A name cannot hold control or direction-override characters (U+{ord(character):04X}).",
            )
    name = unicodedata.normalize("NFC", name).strip()
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Refusal(ErrorCode.BAD_NAME, f"A name has 1 to {MAX_NAME_LENGTH} characters, not {len(name)}.")
    if not any(map(_is_visible, name)):
        raise Refusal(ErrorCode.BAD_NAME, "A name needs at least one visible character.")
    return name


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "MZ" and category != "Cf" and character not in _BLANK_LETTERS
