"""Reading a list of finished games."""

from collections.abc import Awaitable, Callable

from battleship_client import GameSummary, PastGames


async def list_past_games(
    page_at: Callable[[str | None], Awaitable[PastGames]], limit: int
) -> list[GameSummary]:
    page = await page_at(None)
    games = list(page.games)
    while page.next is not None and len(games) < limit:
        page = await page_at(page.next)
        games += page.games
    return games[:limit]
