"""Reading a raw frame: its message, and all in it that could give a ship away.

The SDK drops the fields that it does not know, as a client should. The checks have to look there most of all.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from battleship_shared import Placement, Result, Shot, Square
from battleship_shared.protocol.codec import decode_message, encode
from battleship_shared.protocol.messages import Ended, Fired, Message, Snapshot
from battleship_shared.record.record import Turn
from battleship_shared.record.turns import turns_of

Clue = Square | Placement

_SQUARE = re.compile(r"\b[A-J](?:10|[1-9])\b", re.IGNORECASE | re.ASCII)
# People's words and random text, in which the name of a square means nothing.
_FREE_TEXT = frozenset({"id", "name", "token", "seek_id", "ref"})
_SHORT_FRAME = 400
_SEATS = (0, 1)


class ParsedFrame(NamedTuple):
    message: Message | None = None
    """None for a type that this version does not know."""
    turns: tuple[Turn, ...] = ()
    clues: frozenset[Clue] = frozenset()
    """The squares and ships named anywhere but in shots, a player's `fleet` and a finished game's outcome."""
    named_hits: tuple[tuple[int, Square], ...] = ()
    """Seat and square of each hit that says which ship it struck, as only a sinking may."""
    unknown_fields: tuple[str, ...] = ()
    game: str | None = None
    flaw: str = ""
    """Why the frame breaks the protocol."""


def read(frame: str | bytes) -> ParsedFrame:
    """An event is the same text on every socket of its game, so it is read only once."""
    return _read_short(frame) if len(frame) < _SHORT_FRAME else _read(frame)


@lru_cache(maxsize=4096)
def interned_turn(turn: Turn) -> Turn:
    """One object for equal turns, so that a game's history costs little more than its pointers."""
    return turn


def _read(frame: str | bytes) -> ParsedFrame:
    try:
        message = decode_message(frame)
        turns = _turns(message)
        if isinstance(message, Fired) and _is_plain(message, frame):
            return ParsedFrame(message, turns, game=message.game)
        fields = msgspec.json.decode(frame)
        unknown = _unknown_fields(message, fields)
        _remove_what_is_allowed(message, fields)
        clues = frozenset(_clues(fields))
    except (ValueError, RecursionError) as flaw:
        return ParsedFrame(flaw=str(flaw)[:160])
    named = tuple((1 - turn.by, shot.square) for turn in turns for shot in turn.shots if _says_more(shot))
    game = fields.get("game")
    return ParsedFrame(message, turns, clues, named, unknown, game if isinstance(game, str) else None)


_read_short = lru_cache(maxsize=1024)(_read)


def _turns(message: Message | None) -> tuple[Turn, ...]:
    if isinstance(message, Fired):
        turns = [Turn(message.by, message.shots, message.auto)]
    elif isinstance(message, Snapshot):
        if len(message.players) != len(_SEATS) or message.seat not in (None, *_SEATS):
            raise ValueError("a snapshot does not have two seats")
        counts = [sum(move.count for move in message.moves if move.by == seat) for seat in _SEATS]
        if counts != list(map(len, message.shots)) or any(move.by not in _SEATS for move in message.moves):
            raise ValueError("a snapshot's `moves` do not match its `shots`")
        turns = turns_of(message.moves, message.shots)
    else:
        return ()
    if not all(turn.by in _SEATS and turn.shots for turn in turns):
        raise ValueError("a move has no shots, or is by neither seat")
    return tuple(map(interned_turn, turns))


def _is_plain(fired: Fired, frame: str | bytes) -> bool:
    """If writing the message gives the frame back, then nothing in the frame went unread."""
    return encode(fired).decode() == frame and not any(map(_says_more, fired.shots))


def _says_more(shot: Shot) -> bool:
    return shot.result is not Result.SUNK and (shot.ship is not None or bool(shot.squares))


def _unknown_fields(message: Message | None, fields: dict[str, Any]) -> tuple[str, ...]:
    kind = fields.get("type")
    if message is None:
        return (str(kind),)
    return tuple(f"{kind}.{name}" for name in fields.keys() - {"type", *message.__struct_fields__})


def _remove_what_is_allowed(message: Message | None, fields: dict[str, Any]) -> None:
    shots = []
    if isinstance(message, Ended):
        fields.clear()
    elif isinstance(message, Fired):
        shots = fields["shots"]
    elif isinstance(message, Snapshot):
        if message.outcome is not None and message.turn is None:
            fields.clear()
            return
        shots = [shot for by_one_seat in fields["shots"] for shot in by_one_seat]
        if message.seat is not None:
            for ship in fields["fleet"] or ():
                del ship["origin"]
    for shot in shots:
        del shot["square"]
        if shot.pop("result") == Result.SUNK:
            shot.pop("squares", None)


def _clues(value: object) -> Iterator[Clue]:
    if isinstance(value, str):
        yield from (Square(name.upper()) for name in _SQUARE.findall(value))
    elif isinstance(value, list):
        for item in value:
            if item:
                yield from _clues(item)
    elif isinstance(value, dict):
        if "origin" in value and (ship := _placement(value)):
            yield ship
        for name, item in value.items():
            if len(name) <= 3:
                yield from _clues(name)
            if isinstance(item, list | dict) or (isinstance(item, str) and name not in _FREE_TEXT):
                yield from _clues(item)


def _placement(fields: object) -> Placement | None:
    try:
        return msgspec.convert(fields, Placement)
    except msgspec.ValidationError:
        return None
