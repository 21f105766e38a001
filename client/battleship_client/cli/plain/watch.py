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
from battleship_client.cli import hints, wording
from battleship_client.cli.lobby import livelier_game, look
from battleship_client.cli.plain.boards import LEGEND
from battleship_client.cli.plain.console import Console
from battleship_client.cli.plain.stage import ABSENCE_SECONDS, SCRIPT_PATIENCE_SECONDS, Stage, run_command
from battleship_client.cli.waiting import first, holds_for
from battleship_client.sdk.errors import GAME_GONE

_POLL_SECONDS = 1


def run(server: Address, game: str | None) -> None:
    run_command(_watch(server, game), server)


async def _watch(server: Address, code: str | None) -> None:
    console = Console()
    # Always a new guest: a player's token would show that player's ships to whoever is at this screen.
    async with Client(
        server, give_up_after=None if console.interactive else SCRIPT_PATIENCE_SECONDS
    ) as client:
        stage = Stage(client, console)
        await stage.narrate(_tour(stage) if code is None else _follow(stage, code))


async def _follow(stage: Stage, code: str) -> None:
    """One game, and on a terminal its rematches."""
    client = stage.client
    found = await client.watch(code)
    if isinstance(found, Invited):
        stage.console.say(f"{wording.label(found.host)} is waiting for an opponent to join {found.game}...")
    game = await client.wait_for_start(found)
    live = game.outcome is None
    await _show(stage, game)
    while live and stage.console.interactive and await _rematch_begins(stage, game):
        game = await client.wait_for_start(game.next_game or "")
        await _show(stage, game)
    if game.next_game is not None:
        stage.console.say(
            f"To see the rematch:\n  {hints.command('watch', game.next_game, server=client.server)}"
        )


async def _rematch_begins(stage: Stage, game: Picture) -> bool:
    if all(game.online):
        stage.console.say("Staying in case of a rematch. Ctrl-C leaves.")
        await first(
            stage.client.wait_until(lambda: game.next_game),
            holds_for(ABSENCE_SECONDS, stage.client, lambda: not all(game.online)),
        )
    return game.next_game is not None


async def _tour(stage: Stage) -> None:
    """One live game after another, until Ctrl-C."""
    client = stage.client
    finished: deque[str] = deque(maxlen=100)
    code = None
    while True:
        code = code or await _find(stage, finished)
        try:
            game = await client.wait_for_start(code)
        except Refusal as refusal:
            if refusal.code not in GAME_GONE:
                raise
            finished.append(code)
            code = None
            continue
        code = await first(_show(stage, game), livelier_game(client, game))
        if game.outcome is None:
            stage.console.say("Both players are away, so on to another game.")
        else:
            finished.append(game.game)
        await client.unwatch(game)


async def _find(stage: Stage, finished: deque[str]) -> str:
    told = False
    while not (found := await look(stage.client, finished)):
        if not told:
            stage.console.say("", "No game is being played just now. Waiting for one to start...")
            told = True
        await asyncio.sleep(_POLL_SECONDS)
    return found.game


async def _show(stage: Stage, game: Picture) -> None:
    stage.begin(game)
    stage.console.say(LEGEND)
    while game.outcome is None:
        seq = game.seq
        if game.turn is not None:
            stage.show_boards(game)
            stage.console.say(f"It is {wording.whose(game, game.turn)} turn.")
        await stage.next_move(game, seq)
    stage.show_ending(game)
