"""Guests on disk: a folder for each server, and in it a file and a lock for each guest."""

import contextlib
import hashlib
import itertools
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from battleship_client import Address
from battleship_client.cli.private_address import PrivateAddress

FIRST = "1.json"


class Saved(msgspec.Struct, frozen=True):
    """`game` is the one that this guest was last seen in the middle of, and `commitments` are its first."""

    token: str
    name: str
    game: str | None = None
    commitments: tuple[str, ...] = ()


def home() -> Path:
    chosen = os.environ.get("BATTLESHIP_HOME")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_config_path("battleship", appauthor=False)
    )


def saved_token(server: Address) -> str | None:
    """The first guest's, whether or not a `play` is using it."""
    saved = read(folder_for(server) / FIRST)
    return saved.token if saved else None


def has_unfinished_game(folder: Path) -> bool:
    return any((saved := read(file)) and saved.game for file in folder.glob("*.json"))


def folder_for(server: Address) -> Path:
    """The name is readable, and the hash keeps apart what reads alike."""
    if isinstance(server, PrivateAddress):
        return server.guests
    if server.host == "localhost":
        server = replace(server, host="127.0.0.1")
    label = re.sub(r"[^a-z0-9.]+", "-", f"{server.host[:60]}-{server.port}")
    return home() / "guests" / f"{label}-{hashlib.sha256(server.url.encode()).hexdigest()[:12]}"


@contextlib.contextmanager
def claim(folder: Path, name: str | None, join: str | None) -> Iterator[tuple[Path, bool]]:
    """Lock the best free guest's file, and say whether a better one is in use.

    The system drops the lock when its process dies, however that happens.
    """
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    files = (folder / f"{number}.json" for number in itertools.count(1))
    known = {file: saved for file in sorted(folder.glob("*.json")) if (saved := read(file))}
    # Whoever comes back should get their own seat, in whatever order two players on one computer do so.
    wanted = [file for file, saved in known.items() if saved.name == name]
    wanted += [file for file, saved in known.items() if saved.game and join in (None, saved.game)]
    passed_over = False
    for file in itertools.chain(wanted, files):
        lock = FileLock(file.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            passed_over = True
            continue
        try:
            yield file, passed_over
        finally:
            lock.release()
        return


def read(file: Path) -> Saved | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Saved)
    except (OSError, ValueError):
        return None


def write(file: Path, saved: Saved) -> None:
    """A temporary file is private from its first byte, and renaming it never leaves half a token."""
    descriptor, temporary = tempfile.mkstemp(dir=file.parent, suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as written:
            written.write(msgspec.json.encode(saved))
        Path(temporary).replace(file)
    finally:
        Path(temporary).unlink(missing_ok=True)
