"""Who this computer plays as: for each server, a few guests, each used by one `play` at a time."""

import contextlib
import hashlib
import os
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path

from battleship_client import Address, Client, ErrorCode, Picture, Refusal
from battleship_client.cli.identity import guest_files
from battleship_client.cli.identity.guest_files import Saved
from battleship_shared.game.player import check_name

Tell = Callable[[str], None]


class Guest:
    """A connected guest, whose token is on disk. `last_game` is the one that it last left unfinished."""

    def __init__(self, client: Client, file: Path | None, saved: Saved | None, tell: Tell) -> None:
        self.client = client
        self.last_game = saved.game if saved else None
        self._commitments = saved.commitments if saved else ()
        self.is_first = file is None or file.name == guest_files.FIRST
        self._file = file
        self._tell = tell

    def recall(self, game: Picture) -> None:
        """Hold a resumed game to the commitments seen at its start, whatever the server gives now."""
        if game.game == self.last_game and self._commitments:
            game.commitments = self._commitments

    async def rename(self, name: str) -> None:
        client = self.client
        try:
            await client.rename(check_name(name))
        except Refusal as refusal:
            if refusal.code != ErrorCode.BAD_MESSAGE:
                raise
            # A 1.0 server takes a name only on connecting: once to give it, and again to use it.
            async with Client(client.server, token=client.token, name=name):
                client.drop()
            await client.ping()

    def remember(self, game: str | None) -> None:
        if self._file is None:
            return
        known = self.client.games.get(game or "")
        commitments = known.commitments if known else ()
        try:
            guest_files.write(
                self._file, Saved(self.client.token, self.client.player.name, game, commitments)
            )
        except OSError as fault:
            self._tell(_cannot_save(self._file.parent, fault))
            self._file = None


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
    folder = guest_files.folder_for(server)
    if bot is not None:
        folder /= f"bot-{hashlib.sha256(os.fsencode(bot)).hexdigest()[:12]}"
    connect = partial(Client, server, give_up_after=give_up_after, bot=bot is not None)
    with contextlib.ExitStack() as held:
        try:
            file, second = held.enter_context(guest_files.claim(folder, name, join))
        except OSError as fault:
            tell(_cannot_save(folder, fault))
            file, second = None, False
        saved = guest_files.read(file) if file else None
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


def _cannot_save(folder: Path, fault: OSError) -> str:
    return (
        f"Cannot save your guest in {folder}: {fault.strerror}. You can play, but not resume a game. "
        "BATTLESHIP_HOME chooses another folder."
    )
