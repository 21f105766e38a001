"""Who on this computer organises a tournament."""

import contextlib
from collections.abc import AsyncIterator

from battleship_client import Address, Client, Refusal, Tournament
from battleship_client.cli.errors import Problem
from battleship_client.cli.identity import guest_files
from battleship_client.cli.identity.guest import Tell, sign_in
from battleship_client.cli.identity.guest_files import Saved
from battleship_client.cli.identity.local_players import LocalPlayers, NoPlayer, is_unknown_token
from battleship_client.cli.text import names


@contextlib.asynccontextmanager
async def as_first_player(server: Address, tell: Tell) -> AsyncIterator[Client]:
    """Also while a `play` is using that player. If there is none yet, it makes a guest."""
    async with contextlib.AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(LocalPlayers(server).connected())
        except NoPlayer:
            client = (await stack.enter_async_context(sign_in(server, tell))).client
        yield client


def find_organiser(server: Address, tournament: Tournament) -> Saved:
    """Whichever of this computer's players it is."""
    local = LocalPlayers(server)
    for saved in guest_files.read_all(local.folder).values():
        if saved.id == tournament.organiser.id:
            return saved
    raise Problem(
        f"Only the organiser, {names.shown(tournament.organiser)}, may do that, and this terminal is not "
        f"signed in as them. To sign in with a link code or a recovery key:\n  {local.command('sign-in')}"
    )


@contextlib.asynccontextmanager
async def as_organiser(server: Address, tournament: Tournament) -> AsyncIterator[Client]:
    local, saved = LocalPlayers(server), find_organiser(server, tournament)
    try:
        async with local.client(token=saved.token) as client:
            yield client
    except Refusal as refusal:
        if not is_unknown_token(refusal):
            raise
        raise local.signed_out(saved) from None
