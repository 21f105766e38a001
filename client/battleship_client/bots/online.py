"""A bot in a game on a server."""

import asyncio
import contextlib
from typing import Any

from battleship_client.bots.bot import Aimer, Bot, BotError
from battleship_client.bots.threads import in_thread
from battleship_client.sdk.client import Client
from battleship_shared import Chart, ErrorCode, Picture, Refusal

_OVERTAKEN = (ErrorCode.STALE, ErrorCode.GAME_OVER)
_HUNG_SECONDS = 10


async def play_game(client: Client, bot: Bot, game: Picture, *, think: float = 0) -> None:
    """Play to the end, pausing `think` seconds before each move. A bot at fault resigns, and this raises."""
    aim = bot.new_game()
    try:
        while await client.wait_for_turn(game):
            await _take_turn(client, bot, aim, game, think)
    except BotError:
        await client.resign(game)
        raise


async def _take_turn(client: Client, bot: Bot, aim: Aimer, game: Picture, think: float) -> None:
    seq = game.seq
    if think:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(think):
                await client.wait_until(lambda: game.seq != seq)
            return
    # A copy, since the picture moves on by itself if the clock runs out meanwhile.
    chart, count = Chart(game.rules, game.target.shots.values()), game.shots_due
    thread, move = in_thread(lambda: aim(chart, count))
    ended = asyncio.create_task(client.wait_until(lambda: game.outcome))
    either: list[asyncio.Future[Any]] = [move, ended]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        await asyncio.wait([move], timeout=_HUNG_SECONDS)
        if not move.done():
            await ended
            raise bot.stuck(thread, f"Still running {_HUNG_SECONDS} s after the game ended.")
    finally:
        ended.cancel()
        await asyncio.gather(ended, return_exceptions=True)
    if isinstance(squares := move.result(), BaseException):
        raise squares
    try:
        if game.seq == seq:
            await client.fire(game, *squares)
    except Refusal as refusal:
        if refusal.code not in _OVERTAKEN:
            raise
