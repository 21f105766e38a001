"""What the server sends over a socket. Times are Unix milliseconds on the server's clock."""

import re

from msgspec import Struct

from battleship_shared.game.fleet import Fleet
from battleship_shared.game.player import Player
from battleship_shared.game.rules import Rules
from battleship_shared.game.shot import Shot
from battleship_shared.protocol.commands import Phrase
from battleship_shared.protocol.listings import GameSummary
from battleship_shared.record.record import Outcome
from battleship_shared.record.state import Move


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class _Message(Struct, frozen=True, omit_defaults=True, tag=_snake_case):
    """A field with a default is left out where it does not apply; all others are always sent."""


class _Reply(_Message, frozen=True, kw_only=True):
    ref: str | None = None


class Welcome(_Reply, frozen=True):
    """Answers `hello`. A `snapshot` or an `invited` follows for each of `games`."""

    player: Player
    token: str
    games: tuple[str, ...]
    now: int
    features: tuple[str, ...] = ()
    """What this node understands beyond the first release's protocol."""


class Renamed(_Reply, frozen=True):
    """Answers `rename`, and comes unasked to the player's other sockets."""

    player: Player


class Seeking(_Reply, frozen=True):
    """Answers `seek`."""

    seek_id: str


class Cancelled(_Reply, frozen=True):
    """No game will come of the seek. It has a `seek_id` when it does not answer `cancel`."""

    seek_id: str | None = None


class Invited(_Reply, frozen=True):
    """An open invite. `link` is null unless the server knows its own public address."""

    game: str
    host: Player
    rules: Rules
    turn_seconds: int | None
    link: str | None


class Snapshot(_Reply, frozen=True):
    """All that one viewer may know of a game. It replaces whatever they knew before."""

    game: str
    seq: int
    rules: Rules
    players: tuple[Player, ...]
    seat: int | None
    fleet: Fleet | None
    shots: tuple[tuple[Shot, ...], ...]
    turn: int | None
    shots_due: int
    deadline: int | None
    outcome: Outcome | None
    rematch_of: str | None
    moves: tuple[Move, ...]
    turn_seconds: int | None
    commitments: tuple[str, ...]
    online: tuple[bool, ...]
    watchers: int
    rematch_asked: tuple[bool, ...]
    next_game: str | None
    seek_id: str | None = None
    claim_at: tuple[int | None, ...] = ()
    """For each seat, from when its absence may be claimed. The first release leaves it out."""


class Fired(_Message, frozen=True):
    """A move, with its results."""

    game: str
    seq: int
    by: int
    shots: tuple[Shot, ...]
    turn: int | None
    shots_due: int
    deadline: int | None
    auto: bool


class Ended(_Message, frozen=True):
    """The game is over, or the invite is withdrawn."""

    game: str
    seq: int
    outcome: Outcome


class RematchOffered(_Message, frozen=True):
    """A player asks for a rematch."""

    game: str
    by: int


class RematchWithdrawn(_Message, frozen=True):
    """A rematch offer was taken back, or has lapsed."""

    game: str
    by: int


class Withdrawn(_Reply, frozen=True):
    """Answers `withdraw`."""

    game: str


class NextGame(_Message, frozen=True):
    """Tells spectators where the rematch is."""

    game: str
    next: str


class Presence(_Message, frozen=True):
    """Which seats are connected and how many are watching; sent on a change, at most once a second."""

    game: str
    online: tuple[bool, ...]
    watchers: int
    claim_at: tuple[int | None, ...] = ()


class Said(_Message, frozen=True):
    """A player's set phrase. It is not stored."""

    game: str
    by: int
    phrase: Phrase


class PastGames(_Reply, frozen=True):
    """Answers `history`. `next` is null on the last page."""

    games: tuple[GameSummary, ...]
    next: str | None


class Unwatched(_Reply, frozen=True):
    """Answers `unwatch`."""

    game: str


class Pong(_Reply, frozen=True):
    """Answers `ping`."""

    now: int


class Error(_Reply, frozen=True):
    """A refused command, which changed nothing. Only `unavailable` means that the outcome is unknown."""

    code: str
    message: str
    game: str | None


GameEvent = Fired | Ended | RematchOffered | RematchWithdrawn | NextGame | Presence | Said
Message = (
    Welcome
    | Renamed
    | Seeking
    | Cancelled
    | Invited
    | Snapshot
    | GameEvent
    | PastGames
    | Unwatched
    | Withdrawn
    | Pong
    | Error
)
