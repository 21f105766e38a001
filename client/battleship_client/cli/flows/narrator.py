"""Turns what a client learns into sentences, each told once."""

from itertools import takewhile

from battleship_client import Disconnected, Error, ErrorCode, Event, Picture, Reconnected, Said
from battleship_client.cli.text import sentences

SETTLING_SECONDS = 2


class Narrator:
    """It compares the picture with what it has told, so shots that landed during a reconnect are told too."""

    def __init__(self) -> None:
        self.game: Picture | None = None
        self.paced = False
        """Whether the opponent's moves are held back until `release`."""
        self._turns = 0
        self._online = [True, True]
        self._watchers = 0
        self._rematch_asked = [False, False]
        self._stalled = False
        self._settled = False

    def begin(self, game: Picture) -> list[str]:
        """Move on to a game. Of one under way, only the last two moves are told."""
        self.game, self.paced = game, False
        self._turns = max(0, len(game.turns) - 2)
        self._online = [True, True] if game.outcome is None else list(game.online)
        self._watchers = game.watchers if game.seat is None else 0
        self._rematch_asked = list(game.rematch_asked)
        self._settled = bool(game.turns)
        return [sentences.opening(game), *self.news()]

    def settle(self) -> list[str]:
        """Call it SETTLING_SECONDS after `begin`. Until then, someone who seems away may be arriving."""
        self._settled = True
        return self.news()

    def hear(self, event: Event) -> list[str]:
        match event:
            case Disconnected():
                return [f"Connection lost: {event.reason}. Reconnecting..."]
            case Reconnected():
                return ["Reconnected.", *self.news()]
            case Error(code=ErrorCode.UNAVAILABLE):
                told, self._stalled = self._stalled, True
                return [] if told else ["The server cannot reach its storage just now. Still trying..."]
            case Said() if self.game is not None and event.game == self.game.game:
                return [*self.news(), f'{sentences.does(self.game, event.by, "say")}: "{event.phrase}"']
        return self.news()

    @property
    def holding(self) -> bool:
        return self.game is not None and self._turns < len(self.game.turns)

    def release(self) -> list[str]:
        """The next move that is held back."""
        if self.game is None or not self.holding:
            return []
        self._turns += 1
        return [sentences.turn(self.game, self.game.turns[self._turns - 1]), *self.news()]

    def news(self) -> list[str]:
        """What changed since the last telling, but for the ending: that belongs under the final boards."""
        game = self.game
        if game is None:
            return []
        due = takewhile(lambda turn: not self.paced or turn.by == game.seat, game.turns[self._turns :])
        lines = [sentences.turn(game, turn) for turn in due]
        self._turns += len(lines)
        self._stalled &= not lines
        self._settled |= all(game.online)
        if game.seat is None and all(game.rematch_asked) and not any(self._rematch_asked):
            # The picture does not say who asked first.
            self._rematch_asked = [True, True]
            lines.append(sentences.rematch_agreed(game))
        for seat in {0, 1} - {game.seat}:
            if self._settled and game.online[seat] != self._online[seat]:
                self._online[seat] = game.online[seat]
                lines.append(sentences.presence(game, seat, game.online[seat]))
            if game.rematch_asked[seat] and not self._rematch_asked[seat]:
                self._rematch_asked[seat] = True
                lines.append(sentences.rematch(game, seat))
        if game.seat is not None and game.watchers != self._watchers and game.outcome is None:
            self._watchers = game.watchers
            lines.append(sentences.watchers(game.watchers))
        return lines
