"""Reading the list of live games."""

from collections.abc import Container

from battleship_client import Address, GameSummary, live_games

_GAMES_CONSIDERED = 200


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
