"""Reading the lists that a server gives a page at a time."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Protocol, TypeVar

from battleship_client import Address, GameSummary, PastGames, live_games


class _HasCursor(Protocol):
    @property
    def next(self) -> str | None: ...


_Page = TypeVar("_Page", bound=_HasCursor)
_Item = TypeVar("_Item")


async def read_pages(
    page_at: Callable[[str | None], Awaitable[_Page]],
    items_of: Callable[[_Page], Sequence[_Item]],
    limit: int,
    *,
    look_ahead: bool = True,
) -> tuple[list[_Item], bool]:
    """The first `limit` items, and whether there are more.

    A cursor may lead to an empty page. Without `look_ahead`, no page is fetched just to find that out.
    """
    page = await page_at(None)
    items = list(items_of(page))
    while page.next is not None and len(items) < limit + look_ahead:
        page = await page_at(page.next)
        items += items_of(page)
    return items[:limit], len(items) > limit or page.next is not None


async def list_games(server: Address, limit: int, pool: str | None = None) -> tuple[list[GameSummary], bool]:
    """The live games in the server's order, and whether there are more."""
    page_at = partial(live_games, server, pool=pool)
    return await read_pages(page_at, lambda page: page.games, limit, look_ahead=False)


async def list_past_games(
    page_at: Callable[[str | None], Awaitable[PastGames]], limit: int
) -> list[GameSummary]:
    games, _ = await read_pages(page_at, lambda page: page.games, limit, look_ahead=False)
    return games
