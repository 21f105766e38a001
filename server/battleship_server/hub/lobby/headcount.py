"""How many people are online and waiting. Nodes share their counts with their heartbeats."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from battleship_shared import RULE_SETS
from battleship_shared.protocol.listings import Lobby


def add_up(headcounts: Iterable[bytes]) -> Lobby:
    """A person with sockets on two nodes counts twice."""
    online, waiting = 0, Counter(dict.fromkeys(RULE_SETS, 0))
    for headcount in filter(None, headcounts):
        lobby = msgspec.json.decode(headcount, type=Lobby)
        online += lobby.online
        waiting.update(lobby.waiting)
    return Lobby(online, dict(waiting))
