"""Acting in one game, and waiting for it to move on."""

from battleship_client import Client, ErrorCode, Phrase, Picture, Refusal
from battleship_client.cli.concurrency import holds_for
from battleship_client.cli.errors import Problem
from battleship_client.cli.text.typed_input import Keyword, TypedInput

ABSENCE_SECONDS = 3
"""After a game, someone who is away for longer has left, and is not just reconnecting."""


async def perform(client: Client, game: Picture, action: TypedInput) -> None:
    """Do what a player typed or pressed, unless it is the mode's own business, as help and quitting are."""
    match action:
        case list():
            await client.fire(game, *action)
        case Phrase():
            await client.say(game, action)
        case Keyword.RESIGN:
            await client.resign(game)
        case Keyword.REMATCH if game.outcome is None:
            raise Refusal(ErrorCode.GAME_NOT_OVER, "This game is not over yet.")


async def next_move(client: Client, game: Picture, seq: int) -> None:
    """Wait until the game has moved on from `seq`."""
    await client.wait_until(lambda: game.seq != seq or game.game not in client.games)
    if game.seq == seq:
        raise Problem(f"The server no longer has game {game.game}.")


async def until_over(client: Client, game: Picture) -> None:
    while game.outcome is None:
        await next_move(client, game, game.seq)


async def someone_leaves(client: Client, game: Picture) -> None:
    """For a player that is the opponent, and for a spectator either player."""
    others = {0, 1} - {game.seat}
    await holds_for(ABSENCE_SECONDS, client, lambda: not all(game.online[seat] for seat in others))
