"""Fetching final records."""

import asyncio
import itertools
from collections.abc import Sequence

from battleship_client.loadtest.checks.tracked_game import Table
from battleship_client.loadtest.report.stats import Tally, count_name
from battleship_client.sdk import http
from battleship_client.sdk.address import Address
from battleship_client.sdk.backoff import backoff
from battleship_client.sdk.errors import ConnectionFailed
from battleship_shared import ErrorCode, Refusal
from battleship_shared.record.record import Record

_AT_ONCE = 4
_LONGEST_BACKOFF = 5


class Clerk:
    def __init__(self, servers: Sequence[Address], tally: Tally) -> None:
        self.served = 0
        self._servers = list(servers)
        self._tally = tally
        self._desks = asyncio.Semaphore(_AT_ONCE)

    async def fetch(self, table: Table, nearest: Address) -> Record | None:
        """Try each server in turn, for as long as it takes. None if the game is unknown there."""
        first = self._servers.index(nearest)
        try:
            for tries in itertools.count():
                table.queued = True
                try:
                    async with self._desks:
                        table.queued = False
                        server = self._servers[(first + tries) % len(self._servers)]
                        record = await http.game_record(table.case.game, server)
                except ConnectionFailed:
                    count_name(self._tally.errors, "record_unreachable")
                except Refusal as refusal:
                    count_name(self._tally.errors, f"record_{refusal.code}")
                    if refusal.code == ErrorCode.NO_SUCH_GAME:
                        break
                    table.queued = refusal.code == ErrorCode.RATE_LIMITED
                else:
                    self.served += 1
                    return record
                await asyncio.sleep(backoff(min(tries, _LONGEST_BACKOFF)))
        finally:
            table.queued = False
        return None
