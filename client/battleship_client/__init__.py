"""The Python SDK of the Battleship server. Start with `Client`."""

from battleship_client.sdk.address import DEFAULT_SERVER, Address, parse_game, parse_player
from battleship_client.sdk.client import Client
from battleship_client.sdk.errors import ConnectionFailed, SeekCancelled, SignedOut
from battleship_client.sdk.events import Disconnected, Event, Missed, Reconnected
from battleship_client.sdk.http import (
    game_record,
    game_review,
    leaderboard,
    live_games,
    lobby,
    look_up,
    player_games,
    player_profile,
)
from battleship_shared import ErrorCode, Picture, Refusal
from battleship_shared.errors import Cause
from battleship_shared.protocol.commands import Level, Opponent, Phrase
from battleship_shared.protocol.listings import GameSummary, LiveGames, Lobby
from battleship_shared.protocol.messages import (
    Ended,
    Error,
    Exported,
    Fired,
    Invited,
    LinkCode,
    NextGame,
    PastGames,
    Presence,
    ProfileView,
    Rated,
    Registered,
    RematchOffered,
    RematchWithdrawn,
    Renamed,
    Said,
    Seeking,
    Snapshot,
)
from battleship_shared.protocol.profiles import Device, Hiding, Leaderboard, Profile, Rating, Score, Standing
from battleship_shared.protocol.review import Review
from battleship_shared.record.entries import RatingChange, Reason
from battleship_shared.record.record import Outcome, Record, Turn

__all__ = [
    "DEFAULT_SERVER",
    "Address",
    "Cause",
    "Client",
    "ConnectionFailed",
    "Device",
    "Disconnected",
    "Ended",
    "Error",
    "ErrorCode",
    "Event",
    "Exported",
    "Fired",
    "GameSummary",
    "Hiding",
    "Invited",
    "Leaderboard",
    "Level",
    "LinkCode",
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
    "Profile",
    "ProfileView",
    "Rated",
    "Rating",
    "RatingChange",
    "Reason",
    "Reconnected",
    "Record",
    "Refusal",
    "Registered",
    "RematchOffered",
    "RematchWithdrawn",
    "Renamed",
    "Review",
    "Said",
    "Score",
    "SeekCancelled",
    "Seeking",
    "SignedOut",
    "Snapshot",
    "Standing",
    "Turn",
    "game_record",
    "game_review",
    "leaderboard",
    "live_games",
    "lobby",
    "look_up",
    "parse_game",
    "parse_player",
    "player_games",
    "player_profile",
]
