"""The Lua scripts in lua/. Each touches one hash slot, and is safe to run twice."""

import hashlib
from importlib.resources import files


class Script:
    def __init__(self, *names: str) -> None:
        """Several names are joined into one script, which is how scripts share functions."""
        folder = files("battleship_server.store") / "lua"
        self.source = b"\n".join((folder / f"{name}.lua").read_bytes() for name in names)
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest().encode()
