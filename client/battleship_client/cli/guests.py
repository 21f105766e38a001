"""Who this computer plays as: for each server, a few guests, each used by one `play` at a time."""

import contextlib
import hashlib
import itertools
import os
import re
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from battleship_client import Address, Client, ErrorCode, Picture, Refusal
from battleship_client.cli.private_address import PrivateAddress

Tell = Callable[[str], None]

_FIRST = "1.json"


class Saved(msgspec.Struct, frozen=True):
    """`game` is the one that this guest was last seen in the middle of, and `commitments` are its first."""

    token: str
    name: str
    game: str | None = None
    commitments: tuple[str, ...] = ()


class Guest:
    """A connected guest, whose token is on disk. `last_game` is the one that it last left unfinished."""

    def __init__(self, client: Client, file: Path | None, saved: Saved | None, tell: Tell) -> None:
        self.client = client
        self.last_game = saved.game if saved else None
        self._commitments = saved.commitments if saved else ()
        self.is_first = file is None or file.name == _FIRST
        self._file = file
        self._tell = tell

    def recall(self, game: Picture) -> None:
        """Hold a resumed game to the commitments seen at its start, whatever the server gives now."""
        if game.game == self.last_game and self._commitments:
            game.commitments = self._commitments

    def remember(self, game: str | None) -> None:
        if self._file is None:
            return
        known = self.client.games.get(game or "")
        commitments = known.commitments if known else ()
        try:
            _write(self._file, Saved(self.client.token, self.client.player.name, game, commitments))
        except OSError as fault:
            self._tell(_cannot_save(self._file.parent, fault))
            self._file = None


def home() -> Path:
    chosen = os.environ.get("BATTLESHIP_HOME")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_config_path("battleship", appauthor=False)
    )


def saved_token(server: Address) -> str | None:
    """The first guest's, whether or not a `play` is using it."""
    saved = _read(_folder(server) / _FIRST)
    return saved.token if saved else None


def has_unfinished_game(folder: Path) -> bool:
    return any((saved := _read(file)) and saved.game for file in folder.glob("*.json"))


@contextlib.asynccontextmanager
async def sign_in(
    server: Address,
    tell: Tell,
    *,
    name: str | None = None,
    join: str | None = None,
    give_up_after: float | None = None,
    bot: str | None = None,
) -> AsyncIterator[Guest]:
    """Connect as a guest that no other `play` is using. `tell` gets what the player should know of that.

    Each `bot`, named by its file, has guests of its own, so that none ever plays as its author.
    """
    folder = _folder(server)
    if bot is not None:
        folder /= f"bot-{hashlib.sha256(os.fsencode(bot)).hexdigest()[:12]}"
    connect = partial(Client, server, give_up_after=give_up_after, bot=bot is not None)
    with contextlib.ExitStack() as held:
        try:
            file, second = held.enter_context(_claim(folder, name, join))
        except OSError as fault:
            tell(_cannot_save(folder, fault))
            file, second = None, False
        saved = _read(file) if file else None
        if file is not None and saved is None and file.exists():
            tell(f"The guest saved in {file} cannot be read, so you are a new guest.")
        client = connect(name=name, token=saved.token if saved else None)
        try:
            await client.connect()
        except Refusal as refusal:
            if saved is None or refusal.code != ErrorCode.BAD_TOKEN:
                raise
            tell("The server no longer knows your token, so you are a new guest.")
            client = await connect(name=name or saved.name).connect()
        try:
            if second and bot is None:
                tell("`play` is already running on this computer, so this one is another guest.")
            guest = Guest(client, file, saved if saved and saved.token == client.token else None, tell)
            for game in client.games.values():
                guest.recall(game)
            guest.remember(next(iter(client.games), None))
            yield guest
        finally:
            await client.close()


def _folder(server: Address) -> Path:
    """The name is readable, and the hash keeps apart what reads alike."""
    if isinstance(server, PrivateAddress):
        return server.guests
    if server.host == "localhost":
        server = replace(server, host="127.0.0.1")
    label = re.sub(r"[^a-z0-9.]+", "-", f"{server.host[:60]}-{server.port}")
    return home() / "guests" / f"{label}-{hashlib.sha256(server.url.encode()).hexdigest()[:12]}"


@contextlib.contextmanager
def _claim(folder: Path, name: str | None, join: str | None) -> Iterator[tuple[Path, bool]]:
    """Lock the best free guest's file, and say whether a better one is in use.

    The system drops the lock when its process dies, however that happens.
    """
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    files = (folder / f"{number}.json" for number in itertools.count(1))
    known = {file: saved for file in sorted(folder.glob("*.json")) if (saved := _read(file))}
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


def _read(file: Path) -> Saved | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Saved)
    except (OSError, ValueError):
        return None


def _write(file: Path, saved: Saved) -> None:
    """A temporary file is private from its first byte, and renaming it never leaves half a token."""
    descriptor, temporary = tempfile.mkstemp(dir=file.parent, suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as written:
            written.write(msgspec.json.encode(saved))
        Path(temporary).replace(file)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _cannot_save(folder: Path, fault: OSError) -> str:
    return (
        f"Cannot save your guest in {folder}: {fault.strerror}. You can play, but not resume a game. "
        "BATTLESHIP_HOME chooses another folder."
    )
