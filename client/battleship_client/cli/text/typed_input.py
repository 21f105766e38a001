"""What a player can type during a game."""

import re
import unicodedata
from enum import StrEnum, auto

from battleship_client import ErrorCode, Phrase, Refusal
from battleship_shared import Square, parse_squares
from battleship_shared.errors import quoted

DOUBLE_PRESS_SECONDS = 0.35
"""A press this soon after the last one, or after a new question, is not meant for what is there now."""


class Keyword(StrEnum):
    BOARD = auto()
    CALL_OFF = "call off"
    CLAIM = auto()
    HELP = auto()
    QUIT = auto()
    REMATCH = auto()
    RESIGN = auto()
    SWITCH = auto()
    WITHDRAW = auto()


TypedInput = Keyword | Phrase | list[Square]

PHRASES = ", ".join(phrase.lower() for phrase in Phrase)
_PHRASES = {phrase.lower(): phrase for phrase in Phrase} | {
    "hi": Phrase.HELLO,
    "gl": Phrase.GOOD_LUCK,
    "gg": Phrase.GOOD_GAME,
    "thank you": Phrase.THANKS,
}
_KEYWORDS = {word.value: word for word in Keyword} | {
    "?": Keyword.HELP,
    "boards": Keyword.BOARD,
    "call it off": Keyword.CALL_OFF,
    "claim the win": Keyword.CLAIM,
    "exit": Keyword.QUIT,
    "q": Keyword.QUIT,
}


def normalise(line: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", line).lower().split()).strip("/!.\"'")


def parse_keyword(line: str) -> Keyword | None:
    return _KEYWORDS.get(normalise(line))


def parse_input(line: str) -> TypedInput:
    """Refuses a typing mistake, with its cause."""
    words = normalise(line)
    if word := parse_keyword(line):
        return word
    if phrase := _PHRASES.get(words.removeprefix("say ").strip("\"'")):
        return phrase
    if re.match(r"say\b", words):
        raise Refusal(ErrorCode.BAD_MESSAGE, f"Only set phrases can be said: {PHRASES}.")
    if len(words) > 2 and not any(map(str.isdigit, words)):
        raise Refusal(
            ErrorCode.BAD_SQUARE,
            f"{quoted(line.strip())} is not a square, such as F7, or a known word: help lists those.",
        )
    return parse_squares(line)
