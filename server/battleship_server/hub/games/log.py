"""This node's copy of one game: the fold of its log, and the only way to add to that log."""

import asyncio
import logging
from collections.abc import Callable

from battleship_server.hub.services import Services
from battleship_server.settings import HOUR
from battleship_server.store.logs import Tail
from battleship_server.store.redis.router import Unavailable
from battleship_shared import ErrorCode, Refusal
from battleship_shared.record.entries import Entry, decode_entry, encode_entry
from battleship_shared.record.state import GameState, fold

log = logging.getLogger(__name__)

Decision = Callable[[GameState], Entry | None]
"""Looks at a game and gives the entry to add, or None for nothing, or raises a Refusal."""


def no_such_game(game: str) -> Refusal:
    return Refusal(ErrorCode.NO_SUCH_GAME, f"There is no game {game}: check the code. Old games expire.")


class Damaged(Refusal):
    """A stored log makes no sense. It stays as it is, on its lists too, so that it can be mended."""

    def __init__(self, game: str) -> None:
        super().__init__(ErrorCode.NO_SUCH_GAME, f"Game {game} cannot be read: its stored log is damaged.")


def fold_stored(game: str, entries: list[bytes]) -> GameState:
    try:
        return fold(map(decode_entry, entries))
    except (ValueError, Refusal) as fault:
        log.error("Game %s cannot be read, and is left as it is: %s", game, fault)
        raise Damaged(game) from None


class GameLog:
    """No node owns a game, so the copy may be behind. Redis takes an entry only from a copy that is not."""

    state: GameState
    """There once `refresh` has succeeded."""

    def __init__(
        self,
        services: Services,
        game: str,
        on_change: Callable[[Entry | None], None],
        on_ending: Callable[[GameState], None],
    ) -> None:
        """`on_change` gets each entry after it is applied, and None when the state was built anew.

        `on_ending` is called only on the node that wrote the ending.
        """
        self.game = game
        self.on_change = on_change
        self._on_ending = on_ending
        self.confirmed_at = 0
        """When the copy was last known to be current; 0 while it is in doubt."""
        self.lost_ending: GameState | None = None
        """The finished game that this copy was, if a failover has since taken its ending back."""
        self._services = services
        self._logs = services.store.logs
        self._tail = Tail()
        self._lock = asyncio.Lock()

    @property
    def length(self) -> int:
        return self._tail.length

    @property
    def loaded(self) -> bool:
        return self._tail.length > 0

    async def commit(self, decide: Decision) -> Entry | None:
        """Decide on the current state, store the entry, and only then apply and announce it."""
        async with self._lock:
            current = False
            while True:
                try:
                    entry = decide(self.state)
                except Refusal:
                    if current:
                        raise
                else:
                    if await self._append(entry) if entry else current:
                        return entry
                await self._catch_up()
                current = True

    async def refresh(self) -> None:
        """Read what was missed. Usually that is nothing, and then no move has to wait for the reading."""
        tail = self._tail
        if self.loaded and await self._logs.read(self.game, tail.length - 1) == [tail.entry]:
            self.confirmed_at = self._services.node.now()
            return
        async with self._lock:
            await self._catch_up()

    def offer(self, previous: bytes, stored: bytes) -> bool:
        """Take another node's entry if it fits onto this copy. False means that a refresh is needed."""
        if self.loaded and previous == self._tail.entry and not self._lock.locked():
            self._apply(decode_entry(stored), stored)
        return stored == self._tail.entry

    async def _append(self, entry: Entry) -> bool:
        state, stored = self.state, encode_entry(entry)
        was_over = state.over
        # The key's life has a day to spare, so renewing it once an hour saves a write with every shot.
        renew = entry.at // HOUR != state.active_at // HOUR and not was_over
        life = self._services.settings.retention.unfinished if renew else 0
        try:
            if not await self._logs.append(self.game, self._tail, stored, life):
                return False
        except Unavailable:
            self.confirmed_at = 0
            raise
        self._apply(entry, stored)
        if state.over and not was_over:
            self._on_ending(state)
        return True

    async def _catch_up(self) -> None:
        tail = self._tail
        entries = await self._logs.read(self.game, tail.length - 1) if self.loaded else []
        if entries[:1] == [tail.entry]:
            for stored in entries[1:]:
                self._apply(decode_entry(stored), stored)
        else:
            # The first reading; or a failover has taken back entries that this node saw.
            entries = await self._logs.read(self.game)
            if not entries:
                raise no_such_game(self.game)
            if self.loaded and self.state.over and self.state.game:
                self.lost_ending = self.state
            self.state = fold_stored(self.game, entries)
            self._tail = Tail(len(entries), entries[-1])
            self.on_change(None)
        self.confirmed_at = self._services.node.now()

    def _apply(self, entry: Entry, stored: bytes) -> None:
        self.state.apply(entry)
        self._tail = Tail(self._tail.length + 1, stored)
        self.confirmed_at = entry.at
        self.on_change(entry)
