"""Reviews of finished games, worked out a turn at a time so that no game in progress waits for one."""

from battleship_server.hub.cpu_queue import CpuQueue
from battleship_server.hub.lobby.listings import Listings
from battleship_shared.protocol.review import Review, TurnReview
from battleship_shared.strategy.review import assemble_review, review_steps

_KEPT = 32


class Reviews:
    def __init__(self, listings: Listings, cpu: CpuQueue) -> None:
        self._listings = listings
        self._cpu = cpu
        self._recent: dict[str, Review] = {}

    async def of(self, code: str) -> Review:
        record = await self._listings.record(code)
        steps = review_steps(record)
        turns: list[TurnReview] = []
        while record.game not in self._recent:
            async with self._cpu.turn():
                turn = next(steps, None)
            if turn is not None:
                turns.append(turn)
            else:
                if len(self._recent) >= _KEPT:
                    del self._recent[next(iter(self._recent))]
                self._recent[record.game] = assemble_review(record, turns)
        return self._recent[record.game]
