"""Reading the list of live games."""

from battleship_client import Address, GameSummary, live_games


async def list_games(server: Address, limit: int, pool: str | None = None) -> tuple[list[GameSummary], bool]:
    """The live games in the server's order, and whether there are more."""
    page = await live_games(server, pool=pool)
    games = list(page.games)
    while page.next is not None and len(games) < limit:
        page = await live_games(server, page.next, pool=pool)
        games += page.games
    return games[:limit], len(games) > limit or page.next is not None
