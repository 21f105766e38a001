"""What a host reads when the server has started."""

import os
import shlex
import shutil
import sys
from pathlib import Path

_CLIENT_DEFAULT = "http://127.0.0.1:8000"


def banner(local_url: str, public_url: str | None, storage: str, has_join_code: bool) -> str:
    command = _client_command()
    server = "" if local_url == _CLIENT_DEFAULT else f" --server {local_url}"
    rows = {
        "Play in a browser": local_url,
        "Play in a terminal": f"{command} play{server}",
        "Watch": f"{command} watch{server}",
    }
    if public_url:
        rows["Friends use"] = public_url
    if has_join_code:
        rows["Newcomers use"] = f"{public_url or local_url}/#join=WORD, with your join code"
    rows["Games are kept in"] = storage
    lines = [f"  {label + ':':<20}{value}" for label, value in rows.items()]
    return "\n".join([f"Battleship is running at {local_url}", "", *lines, "", "Press Ctrl-C to stop."])


def _client_command() -> str:
    """How to start the client from another terminal, whichever way this was installed."""
    script = Path(sys.prefix).parent / "scripts" / "battleship"
    if script.exists():
        return "./scripts/battleship" if script.parent.parent == Path.cwd() else shlex.quote(str(script))
    if shutil.which("battleship") or os.name == "nt":
        return "battleship"
    return shlex.quote(str(Path(sys.executable).with_name("battleship")))
