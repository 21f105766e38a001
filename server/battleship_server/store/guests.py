"""Guests and their tokens. A token is `id.secret`, and only a hash of it is stored."""

import hashlib
import re
import secrets

from battleship_server.store import keys
from battleship_server.store.redis.router import Router
from battleship_server.store.redis.script import Script
from battleship_shared import Player

_CREATE = Script("guest_create")
_RESUME = Script("guest_resume")
_SET = Script("guest_set")
_TOKEN = re.compile(r"([0-9a-f]{16})\.[\w-]{32}", re.ASCII)


class Guests:
    def __init__(self, router: Router, life: int) -> None:
        self._router = router
        self._life = life

    async def create(self, name: str, bot: bool) -> tuple[Player, str]:
        while True:
            player = Player(secrets.token_hex(8), name, bot)
            token = f"{player.id}.{secrets.token_urlsafe(24)}"
            if await self._router.run(
                _CREATE, [keys.guest(player.id)], _digest(token), name, int(bot), self._life
            ):
                return player, token

    async def resume(self, token: str, new_name: str | None) -> Player | None:
        """The guest whose token this is, who is now kept for another full life."""
        form = _TOKEN.fullmatch(token)
        found = form and await self._router.run(
            _RESUME, [keys.guest(form[1])], _digest(token), new_name or "", self._life
        )
        return Player(form[1], found[0].decode(), found[1] == b"1") if form and found else None

    async def rename(self, player: str, name: str) -> bool:
        return bool(await self._router.run(_SET, [keys.guest(player)], "name", name))

    async def name_of(self, player: str) -> str | None:
        name = await self._router.call("HGET", keys.guest(player), "name")
        return name.decode() if name else None

    async def note_start(self, player: str, at: int) -> None:
        await self._router.run(_SET, [keys.guest(player)], "started", at)

    async def last_start(self, player: str) -> int:
        """When the player's latest game began; 0 if none has."""
        return int(await self._router.call("HGET", keys.guest(player), "started") or 0)


def _digest(token: str) -> str:
    # The secret is 192 random bits, so a fast, unsalted hash gives nothing away.
    return hashlib.sha256(token.encode()).hexdigest()
