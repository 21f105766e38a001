"""Reading the list of live games."""

from collections.abc import Container

from battleship_client import Address, Client, ConnectionFailed, GameSummary, Picture, Refusal, live_games
from battleship_client.cli.concurrency import holds_for

_GAMES_CONSIDERED = 200
_DESERTED_SECONDS = 10


async def list_games(server: Address, limit: int) -> tuple[list[GameSummary], bool]:
    """The newest live games, and whether there are more."""
    page = await live_games(server)
    games = list(page.games)
    while page.next is not None and len(games) < limit:
        page = await live_games(server, page.next)
        games += page.games
    return games[:limit], len(games) > limit or page.next is not None


async def game_to_watch(server: Address, seen: Container[str]) -> GameSummary | None:
    """The newest game whose players are there, or failing that one whose players may come back."""
    games, _ = await list_games(server, _GAMES_CONSIDERED)
    fresh = (game for game in games if game.game not in seen)
    return max(fresh, key=lambda game: sum(game.online), default=None)


async def livelier_game(client: Client, game: Picture) -> str:
    """A game that its players have left may stand still for days."""
    while True:
        await holds_for(_DESERTED_SECONDS, client, lambda: not any(game.online))
        found = await look(client, [game.game])
        if found is not None and any(found.online):
            return found.game


async def look(client: Client, skipped: Container[str]) -> GameSummary | None:
    """An outage is only a reason to look again: the socket reports it, and decides when to give up."""
    try:
        return await game_to_watch(client.server, skipped)
    except (ConnectionFailed, Refusal):
        return None
