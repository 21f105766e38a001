"""`battleship watch`, line by line."""

import asyncio
from collections import deque

from battleship_client import (
    Address,
    Client,
    Invited,
    Picture,
    Refusal,
)
from battleship_client.cli.concurrency import first, holds_for
from battleship_client.cli.flows.live_games import livelier_game, look
from battleship_client.cli.plain.boards import LEGEND
from battleship_client.cli.plain.commentary import (
    ABSENCE_SECONDS,
    SCRIPT_RECONNECT_SECONDS,
    Commentary,
    run_command,
)
from battleship_client.cli.plain.console import Console
from battleship_client.cli.text import hints, sentences
from battleship_client.sdk.errors import GAME_GONE

_POLL_SECONDS = 1


def run(server: Address, game: str | None) -> None:
    run_command(_watch(server, game), server)


async def _watch(server: Address, code: str | None) -> None:
    console = Console()
    # Always a new guest: a player's token would show that player's ships to whoever is at this screen.
    async with Client(
        server, give_up_after=None if console.interactive else SCRIPT_RECONNECT_SECONDS
    ) as client:
        commentary = Commentary(client, console)
        await commentary.narrate(_tour(commentary) if code is None else _follow(commentary, code))


async def _follow(commentary: Commentary, code: str) -> None:
    """One game, and on a terminal its rematches."""
    client = commentary.client
    found = await client.watch(code)
    if isinstance(found, Invited):
        commentary.console.say(
            f"{sentences.label(found.host)} is waiting for an opponent to join {found.game}..."
        )
    game = await client.wait_for_start(found)
    live = game.outcome is None
    await _show(commentary, game)
    while live and commentary.console.interactive and await _rematch_begins(commentary, game):
        game = await client.wait_for_start(game.next_game or "")
        await _show(commentary, game)
    if game.next_game is not None:
        commentary.console.say(
            f"To see the rematch:\n  {hints.command('watch', game.next_game, server=client.server)}"
        )


async def _rematch_begins(commentary: Commentary, game: Picture) -> bool:
    if all(game.online):
        commentary.console.say("Staying in case of a rematch. Ctrl-C leaves.")
        await first(
            commentary.client.wait_until(lambda: game.next_game),
            holds_for(ABSENCE_SECONDS, commentary.client, lambda: not all(game.online)),
        )
    return game.next_game is not None


async def _tour(commentary: Commentary) -> None:
    """One live game after another, until Ctrl-C."""
    client = commentary.client
    finished: deque[str] = deque(maxlen=100)
    code = None
    while True:
        code = code or await _find(commentary, finished)
        try:
            game = await client.wait_for_start(code)
        except Refusal as refusal:
            if refusal.code not in GAME_GONE:
                raise
            finished.append(code)
            code = None
            continue
        code = await first(_show(commentary, game), livelier_game(client, game))
        if game.outcome is None:
            commentary.console.say("Both players are away, so on to another game.")
        else:
            finished.append(game.game)
        await client.unwatch(game)


async def _find(commentary: Commentary, finished: deque[str]) -> str:
    told = False
    while not (found := await look(commentary.client, finished)):
        if not told:
            commentary.console.say("", "No game is being played just now. Waiting for one to start...")
            told = True
        await asyncio.sleep(_POLL_SECONDS)
    return found.game


async def _show(commentary: Commentary, game: Picture) -> None:
    commentary.begin(game)
    commentary.console.say(LEGEND)
    while game.outcome is None:
        seq = game.seq
        if game.turn is not None:
            commentary.show_boards(game)
            commentary.console.say(f"It is {sentences.whose(game, game.turn)} turn.")
        await commentary.next_move(game, seq)
    commentary.show_ending(game)
