"""A hash that binds a player to their fleet without showing it."""

import hashlib

from battleship_shared.game.fleet import Fleet


def commitment(fleet: Fleet, salt: str) -> str:
    """SHA-256, in hex, of the salt and then each ship as `carrier A1 horizontal`, joined by newlines."""
    return hashlib.sha256("\n".join([salt, *map(str, fleet)]).encode()).hexdigest()
