"""`battleship account export`: a player's records, as files that `replay` and `verify` read."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from battleship_client import Client, ErrorCode, Exported, Record, Refusal
from battleship_client.cli.errors import BadOption
from battleship_client.cli.flows import records
from battleship_client.cli.plain.console import Console
from battleship_client.cli.plain.runner import with_timeout
from battleship_client.cli.text import hints
from battleship_client.cli.text.layout import count
from battleship_shared.protocol.game_code import check_game_code

_PAUSE_SECONDS = 1


async def download(client: Client, folder: str) -> None:
    """A game that the folder has already is left as it is, so a later run adds only the new ones."""
    if folder == records.STANDARD_STREAM:
        async for record in _records(client):
            records.save(record, folder)
        return
    files, new = [], 0
    async for record in _records(client):
        files.append(file := Path(folder) / f"{check_game_code(record.game)}.json")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.is_file() and file.stat().st_size:
                continue
        except OSError as fault:
            raise BadOption(f"Cannot save to {folder}: {fault.strerror}.") from None
        records.save(record, str(file))
        new += 1
    if not files:
        Console().say(f"{client.player.name} has no finished games.")
        return
    known = f", beside {len(files) - new} that it had" if new < len(files) else ""
    replay = hints.command("replay", str(files[0]))
    Console().say(f"Saved {count(new, 'game')} in {folder}{known}. To replay the latest:\n  {replay}")


async def _records(client: Client) -> AsyncIterator[Record]:
    page = await with_timeout(_page(client, None))
    while True:
        for record in page.records:
            yield record
        if page.next is None:
            return
        page = await with_timeout(_page(client, page.next))


async def _page(client: Client, cursor: str | None) -> Exported:
    while True:
        try:
            return await client.export(cursor)
        except Refusal as refusal:
            if refusal.code != ErrorCode.RATE_LIMITED:
                raise
        await asyncio.sleep(_PAUSE_SECONDS)
