"""Changing who this computer is. A player who makes way for another is kept, so that no games are lost."""

import contextlib
from pathlib import Path

from battleship_client import Cause, Client, Refusal, Registered
from battleship_client.cli.errors import Problem
from battleship_client.cli.identity import guest_files
from battleship_client.cli.identity.guest import Tell
from battleship_client.cli.identity.guest_files import Saved
from battleship_client.cli.identity.secret import Secret
from battleship_client.cli.identity.terminal import NoPlayer, Terminal


async def register(terminal: Terminal, name: str, tell: Tell) -> Registered:
    saved = terminal.first
    if saved and not saved.registered and await _check_first(terminal) is None:
        tell(f"The server no longer knows your guest, {saved.name}, so you start afresh.")
        saved = None
    if saved is None:
        with terminal.changing():
            guest = await terminal.new_guest()
            await guest.close()
            guest_files.write(terminal.file, Saved.of(guest))
    async with terminal.connected() as client:
        # The server would take it for a repeat, and end the recovery key that they have.
        if client.registered:
            raise Problem(
                f"You are registered already, as {client.player.name}. For another name, or another key:\n"
                f"  {terminal.command('rename', name)}\n  {terminal.command('new-key')}"
            )
        return await client.register(name)


async def sign_in(terminal: Terminal, secret: Secret) -> tuple[Saved, Saved | None]:
    """Gives the player who is now first, and the one who was set aside for them."""
    # The lock comes first, since a link code works only once.
    with terminal.changing():
        earlier = await _check_first(terminal)
        async with terminal.client(link_code=secret.link_code, recovery_key=secret.recovery_key) as client:
            await _check_kind(terminal, client)
            kept = {terminal.file: earlier} if earlier else {}
            twins = {
                file: each for file, each in (terminal.others | kept).items() if each.id == client.player.id
            }
            if terminal.file in twins:
                earlier = None
            elif earlier:
                guest_files.set_aside(terminal.file)
            saved = Saved.of(client)
            guest_files.write(terminal.file, saved)
        for file, twin in twins.items():
            await _retire(terminal, file, twin)
    return saved, earlier


def switch(terminal: Terminal, file: Path) -> None:
    with terminal.changing(), terminal.changing(file):
        if terminal.first:
            guest_files.set_aside(terminal.file)
        file.replace(terminal.file)


async def _check_first(terminal: Terminal) -> Saved | None:
    """The first player as the server has them now, unless the token has ended."""
    saved = terminal.first
    try:
        async with terminal.connected() as client:
            return Saved.of(client, next(iter(client.games), None))
    except NoPlayer:
        return None
    except Refusal as refusal:
        if refusal.cause != Cause.BANNED:
            raise
        return saved


async def _check_kind(terminal: Terminal, client: Client) -> None:
    if client.player.bot == (terminal.bot is not None):
        return
    await client.sign_out()
    kind, advice = ("a bot", "Add --bot BOT") if client.player.bot else ("a person", "Leave --bot out")
    raise Problem(f"{client.player.name} is {kind}. {advice}, and sign in with a new code or the key.")


async def _retire(terminal: Terminal, file: Path, saved: Saved) -> None:
    """End an older token of the player who has just signed in, or this computer would be listed twice."""
    with contextlib.suppress(Refusal, OSError), contextlib.ExitStack() as held:
        if file != terminal.file:
            held.enter_context(guest_files.locked(file)).unlink()
        async with terminal.client(token=saved.token) as client:
            await client.sign_out()
