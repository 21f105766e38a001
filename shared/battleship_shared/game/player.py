"""A player, and what may be a player's name."""

import re
import unicodedata

from msgspec import Struct

from battleship_shared.errors import Cause, ErrorCode, Refusal

MAX_NAME_LENGTH = 24
DELETED_NAME = "Deleted player"
"""What a deleted player is called in the games that they played."""
_MOST_PARTS_OF_A_CHARACTER = 4
_CONTROL_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
# Other format characters stay legal: Persian, Indic scripts and emoji need the zero-width joiners.
_DIRECTION_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# Not spaces or format characters, and yet drawn as nothing: fillers and blanks, what Unicode reserves as
# ignorable, the stand-in for an embedded object, noncharacters, and marks that only choose a variant.
_BLANK = re.compile(
    "[\u115f\u1160\u2800\u3164\uffa0\U0001d159\u2065\ufff0-\ufff8\U000e0000-\U000e0fff\ufffc\ufdd0-\ufdef"
    "\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f]"
)


class Player(Struct, frozen=True, gc=False):
    id: str
    name: str
    bot: bool


def check_name(name: str, longest: int = MAX_NAME_LENGTH) -> str:
    """Return the name as it will be shown: composed, and without spaces around it."""
    for character in name:
        if character in _DIRECTION_CONTROLS or unicodedata.category(character) in _CONTROL_CATEGORIES:
            raise Refusal(
                ErrorCode.BAD_NAME,
                f"A name cannot hold control or direction-override characters (U+{ord(character):04X}).",
                Cause.NAME_CONTROL,
            )
    name = name.strip()
    # Composing a run of accents takes quadratic time, so a name that cannot come to fit is left as it is.
    if len(name) <= longest * _MOST_PARTS_OF_A_CHARACTER:
        name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= longest:
        message = f"A name has 1 to {longest} characters, not {len(name)}."
        raise Refusal(ErrorCode.BAD_NAME, message, Cause.NAME_LENGTH, {"limit": longest, "length": len(name)})
    if not any(map(_is_visible, name)):
        raise Refusal(
            ErrorCode.BAD_NAME, "A name needs at least one visible character.", Cause.NAME_INVISIBLE
        )
    return name


def is_blank(character: str) -> bool:
    """Whether it is drawn as a space, or not at all."""
    category = unicodedata.category(character)
    noncharacter = ord(character) % 0x10000 >= 0xFFFE
    return category[0] == "Z" or category == "Cf" or noncharacter or bool(_BLANK.match(character))


def _is_visible(character: str) -> bool:
    return not is_blank(character) and unicodedata.category(character)[0] != "M"
