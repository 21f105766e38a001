"""The Python SDK of the Battleship server. Start with `Client`."""

from battleship_client.sdk.address import DEFAULT_SERVER, Address, parse_game
from battleship_client.sdk.client import Client
from battleship_client.sdk.errors import ConnectionFailed, SeekCancelled
from battleship_client.sdk.events import Disconnected, Event, Missed, Reconnected
from battleship_client.sdk.http import game_record, game_review, live_games, lobby, look_up
from battleship_shared import ErrorCode, Picture, Refusal
from battleship_shared.protocol.commands import Level, Opponent, Phrase
from battleship_shared.protocol.listings import GameSummary, LiveGames, Lobby
from battleship_shared.protocol.messages import (
    Ended,
    Error,
    Fired,
    Invited,
    NextGame,
    PastGames,
    Presence,
    RematchOffered,
    RematchWithdrawn,
    Renamed,
    Said,
    Seeking,
    Snapshot,
)
from battleship_shared.protocol.review import Review
from battleship_shared.record.entries import Reason
from battleship_shared.record.record import Outcome, Record, Turn

__all__ = [
    "DEFAULT_SERVER",
    "Address",
    "Client",
    "ConnectionFailed",
    "Disconnected",
    "Ended",
    "Error",
    "ErrorCode",
    "Event",
    "Fired",
    "GameSummary",
    "Invited",
    "Level",
    "LiveGames",
    "Lobby",
    "Missed",
    "NextGame",
    "Opponent",
    "Outcome",
    "PastGames",
    "Phrase",
    "Picture",
    "Presence",
    "Reason",
    "Reconnected",
    "Record",
    "Refusal",
    "RematchOffered",
    "RematchWithdrawn",
    "Renamed",
    "Review",
    "Said",
    "SeekCancelled",
    "Seeking",
    "Snapshot",
    "Turn",
    "game_record",
    "game_review",
    "live_games",
    "lobby",
    "look_up",
    "parse_game",
]
