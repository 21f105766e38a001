"""The name of every key and channel. What is in braces picks the hash slot on a cluster.

Only ids that the server made, or has checked, go into a name. A user's own text never does.
"""

import hashlib

FORMAT = "battleship:format"
NODES = "battleship:nodes"
LIVE = "battleship:{index}:live"
UNFINISHED = "battleship:{index}:unfinished"
GAMES_TO_PACK = "battleship:{index}:pack"
PACKING_SEARCH = "battleship:{index}:searched"
GAMES_TO_REVIEW = "battleship:{index}:review"
NAMES_TO_ERASE = "battleship:{index}:erase"
SEEKS = "battleship:{match}:seeks"
QUEUE = "battleship:{match}:queue"
LEASES = "battleship:{match}:leases"


def log(game: str) -> str:
    """Also the name of the game's channel."""
    return f"battleship:game:{{{game}}}"


def id_in(key: bytes) -> str:
    """The game's code, or the player's id."""
    return key.partition(b"{")[2].partition(b"}")[0].decode()


def holders(game: str) -> str:
    return f"battleship:game:{{{game}}}:holders"


def departures(game: str) -> str:
    return f"battleship:game:{{{game}}}:left"


def guest(player: str) -> str:
    """Also the name of the player's channel."""
    return f"battleship:guest:{{{player}}}"


def open_games(player: str) -> str:
    return f"battleship:guest:{{{player}}}:open"


def all_games(player: str) -> str:
    return f"battleship:guest:{{{player}}}:games"


def counted_games(player: str, public: bool) -> str:
    return f"battleship:guest:{{{player}}}:{'public' if public else 'private'}"


def statistics(player: str) -> str:
    return f"battleship:guest:{{{player}}}:statistics"


def request(player: str, request_id: str) -> str:
    digest = hashlib.sha256(request_id.encode()).hexdigest()[:32]
    return f"battleship:guest:{{{player}}}:request:{digest}"


def link(digest: str) -> str:
    return f"battleship:link:{digest}"


def reserved_name(digest: str) -> str:
    return f"battleship:{{names}}:{digest}"


def careers(player: str) -> str:
    return f"battleship:{{ratings}}:player:{player}"


def ladder(ruleset: str, bots: bool) -> str:
    return f"battleship:{{ratings}}:{'bots' if bots else 'people'}:{ruleset}"


def ladder_activity(ruleset: str, bots: bool) -> str:
    return f"{ladder(ruleset, bots)}:played"


def rated_game(game: str) -> str:
    return f"battleship:{{ratings}}:game:{game}"


def rated_pair(*players: str) -> str:
    return f"battleship:{{ratings}}:pair:{':'.join(sorted(players))}"


def pairings(node: str) -> str:
    """The channel on which a node hears that one of its seeks was paired."""
    return f"battleship:{{match}}:paired:{node}"
