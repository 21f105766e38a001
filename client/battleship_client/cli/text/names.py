"""A player's name as others read it. A guest may take almost any, so one may be chosen to mislead."""

# ruff: noqa: RUF001

import re
import unicodedata
from functools import lru_cache

from battleship_client import Level
from battleship_shared import Player

_RESERVED = ("you", "your", "computer", "the computer", "server", "the server", "battleship", *Level)
# Digits, Cyrillic, Greek and small capitals that are drawn like a Latin letter in one case or the other.
_LOOK_ALIKES = {
    "a": "аαᴀ", "b": "вьβʙ", "c": "сϲᴄ", "d": "ԁᴅ", "e": "еεᴇ", "h": "нһηʜ", "i": "l1іӏιıɪʟ", "k": "кκᴋ",
    "m": "мμᴍ", "n": "пɴ", "o": "0оοօᴏ", "p": "рρᴘ", "r": "гʀ", "s": "ѕꜱ", "t": "тτᴛ", "u": "υսᴜ",
    "v": "ѵνᴠ", "x": "хχ", "y": "уүγʏ",
}  # fmt: skip
_TO_LATIN = str.maketrans({alike: latin for latin, alikes in _LOOK_ALIKES.items() for alike in alikes})


def is_computer(player: Player) -> bool:
    return player.id.startswith("computer-")


def shown(player: Player, reader: Player | None = None) -> str:
    """The name, framed if it could pass for the reader, the computer or the server."""
    if is_computer(player):
        return player.name
    namesake = reader is not None and reader.id != player.id and alike(player.name, reader.name)
    return f'Player "{player.name}"' if namesake or _is_reserved(player.name) else player.name


def label(player: Player, reader: Player | None = None) -> str:
    return shown(player, reader) + (" (bot)" if player.bot else "")


@lru_cache(maxsize=1024)
def alike(one: str, other: str) -> bool:
    """Beside Latin letters that match, any letter of another script is taken for a look-alike."""
    first, second = (_skeleton(name) or name for name in (one, other))
    if len(first) != len(second):
        return False
    differing = [a + b for a, b in zip(first, second, strict=True) if a != b]
    mixed = any(re.search("[A-Za-z]", name) and not name.isascii() for name in (one, other))
    return not differing or (mixed and len(differing) < len(first) and not any(map(str.isascii, differing)))


@lru_cache(maxsize=1024)
def _is_reserved(name: str) -> bool:
    """Also by its first word, since a name often begins a sentence."""
    starts = (name, re.split(r"[\s:(']", name.strip())[0])
    return any(alike(start, reserved) for start in starts for reserved in _RESERVED)


def _skeleton(name: str) -> str:
    """Without case, accents, punctuation or invisible characters."""
    # The Greek capital upsilon is drawn like Y, and the small one like u.
    letters = unicodedata.normalize("NFKD", name).replace("Υ", "Y").casefold().replace("\u1160", "")
    return "".join(filter(str.isalnum, letters)).translate(_TO_LATIN).replace("rn", "m")
