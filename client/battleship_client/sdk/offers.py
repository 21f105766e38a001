"""A client's rematch offers: keeping one open, and taking one back for good."""

import asyncio

from battleship_client.sdk.errors import not_followed
from battleship_client.sdk.games import Games
from battleship_client.sdk.requests import Request, Requests
from battleship_shared import ErrorCode, Refusal
from battleship_shared.protocol.commands import Rematch, Withdraw
from battleship_shared.protocol.messages import Message, RematchWithdrawn, Snapshot, Unwatched

LAPSE_SECONDS = 2
"""A snapshot follows a lapse at once. If none comes in this time, another device withdrew the offer."""


class Offers:
    def __init__(self, requests: Requests, games: Games) -> None:
        self._requests = requests
        self._games = games
        self._waiting: dict[Request, str] = {}

    async def rematch(self, command: Rematch, *, renew: bool) -> Message:
        """With `renew`, a snapshot that lacks the offer makes `Requests` send it again."""
        code, stood = command.game, False

        def give_up(sends: int) -> None:
            if request.sends == sends and not self._stands(code):
                _end(request)

        def settles(message: Message) -> bool:
            nonlocal stood
            if isinstance(message, Snapshot) and message.rematch_of == code:
                return True
            if isinstance(message, Unwatched) and message.game == code:
                raise not_followed(code)
            stood, was_standing = self._stands(code), stood
            if was_standing and not stood and not renew and code in self._games:
                raise _withdrawn()
            if isinstance(message, RematchWithdrawn) and self._is_ours(message, code):
                asyncio.get_running_loop().call_later(LAPSE_SECONDS, give_up, request.sends)
            return False

        request = self._requests.open(command, settles)
        self._waiting[request] = code
        try:
            return await request.answer
        finally:
            del self._waiting[request]

    async def withdraw(self, code: str) -> None:
        offers = [request for request, game in self._waiting.items() if game == code]
        for offer in offers:
            offer.held = True
        try:
            await self._requests.open(Withdraw(code)).answer
        except Refusal:
            # The offer stands, or its game has begun, and asking again brings that game.
            while offers:
                offer = offers.pop()
                offer.held = False
                self._requests.send(offer)
            raise
        finally:
            for offer in offers:
                _end(offer)

    def _stands(self, code: str) -> bool:
        game = self._games.pictures.get(code)
        return game is not None and game.seat is not None and game.rematch_asked[game.seat]

    def _is_ours(self, withdrawal: RematchWithdrawn, code: str) -> bool:
        game = self._games.pictures.get(code)
        return withdrawal.game == code and game is not None and withdrawal.by == game.seat


def _end(offer: Request) -> None:
    if not offer.answer.done():
        offer.answer.set_exception(_withdrawn())


def _withdrawn() -> Refusal:
    return Refusal(ErrorCode.STALE, "Your rematch offer is no longer open.")
