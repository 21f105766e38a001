"""One socket's frames, on their way to the checks."""

from abc import ABC, abstractmethod
from time import perf_counter

from battleship_client.loadtest.checks.frames import ParsedFrame, read
from battleship_client.loadtest.checks.tracked_game import TrackedGame
from battleship_client.loadtest.checks.tracker import GameTracker
from battleship_client.loadtest.checks.view import View
from battleship_client.loadtest.report.stats import Count, Fault, count_name
from battleship_client.sdk.address import Address
from battleship_shared import ErrorCode, Fleet, Square
from battleship_shared.protocol.messages import Ended, Error, Fired, Snapshot, Unwatched, Welcome


class FrameObserver(ABC):
    """It sees each frame before the SDK does, and never looks at the SDK's picture."""

    def __init__(self, tracker: GameTracker) -> None:
        self.tracker = tracker
        self.stats = tracker.stats
        self.tracked_games: dict[str, TrackedGame] = {}
        self.id = ""
        self.fleets_sent: list[Fleet] = []
        self.aimed: tuple[Square, ...] = ()
        self.dropped_by_us = False
        self.refused_with = ""
        """The code of the last refusal since this socket was in a game."""
        self._lost_at: float | None = None
        self._away = False

    @property
    @abstractmethod
    def server(self) -> Address: ...

    @abstractmethod
    def drop_socket(self) -> None: ...

    @abstractmethod
    def wake(self, tracked: TrackedGame) -> None: ...

    @abstractmethod
    def watch_again(self, game: str) -> None: ...

    @abstractmethod
    def on_snapshot(self, tracked: TrackedGame, rewound: bool) -> None: ...

    @property
    def is_resuming(self) -> bool:
        return self._away or self._lost_at is not None

    def leave(self, tracked: TrackedGame) -> None:
        del self.tracked_games[tracked.checker.game]
        self.tracker.remove_view(self, tracked)
        if not self._in_a_game():
            # A socket that never got its game back took at least this long.
            self._resumed(perf_counter())

    def on_lost(self) -> None:
        """The socket is gone, by our hand if `dropped_by_us`."""
        if not self._away:
            self._away = True
            self.stats.connected -= 1
            self.stats.counts[Count.OWN_DROPS if self.dropped_by_us else Count.OTHER_DROPS] += 1
            if self._lost_at is None and self._in_a_game():
                self._lost_at = perf_counter()

    def on_frame(self, frame: str | bytes) -> None:
        now = perf_counter()
        parsed = read(frame)
        message = parsed.message
        if isinstance(message, Fired):
            if tracked := self.tracked_games.get(message.game):
                self._take_move(tracked, message, parsed, now)
        elif isinstance(message, Snapshot):
            self._take_snapshot(message, parsed, now)
        elif isinstance(message, Ended):
            if tracked := self.tracked_games.get(message.game):
                view = tracked.views[self]
                was_over = view.outcome is not None
                view.take_ending(message)
                self._note_ending(tracked, view, was_over)
        elif isinstance(message, Welcome):
            self.stats.connected += self._away or not self.id
            self.id = message.player.id
            if message.server_version:
                count_name(self.stats.server_versions, message.server_version)
            self.stats.counts[Count.RECONNECTS] += self._away
            self._away = False
            self.dropped_by_us &= self._lost_at is not None
        elif isinstance(message, Unwatched):
            # The game came back to life just as we left it.
            if (tracked := self.tracked_games.get(message.game)) and tracked.views[self].outcome is None:
                self.watch_again(message.game)
        elif isinstance(message, Error):
            count_name(self.stats.errors, message.code)
            if not self._in_a_game():
                self.refused_with = message.code
            if message.code == ErrorCode.NO_SUCH_GAME and (
                tracked := self.tracked_games.get(message.game or "")
            ):
                self.tracker.note_vanished(tracked)
        elif parsed.flaw:
            self.stats.add_fault(Fault.BAD_FRAMES, f"A frame breaks the protocol: {parsed.flaw}.")
        if parsed.clues or parsed.named_hits:
            self._search(parsed)
        for name in parsed.unknown_fields:
            count_name(self.stats.unknown_fields, name)

    def _take_move(self, tracked: TrackedGame, fired: Fired, parsed: ParsedFrame, now: float) -> None:
        view = tracked.views[self]
        was_over = view.outcome is not None
        if view.take_move(fired, parsed.turns[0]):
            if fired.seq > tracked.last_seq:
                tracked.last_seq, tracked.turn, tracked.idle_seconds = fired.seq, fired.turn, 0
            if not fired.auto:
                self.tracker.latency.time(tracked, view, fired.seq, fired.by, now)
        if was_over:
            self._note_ending(tracked, view, was_over)

    def _take_snapshot(self, snapshot: Snapshot, parsed: ParsedFrame, now: float) -> None:
        tracked = self.tracked_games.get(snapshot.game)
        is_new = tracked is None
        if tracked is None:
            over = snapshot.outcome is not None and snapshot.turn is None
            if snapshot.game in self.tracker.given_up or (over and snapshot.game not in self.tracker.open):
                return
            # By the players' ids, since `seat` is one of the things that a faulty server could get wrong.
            seat = next((seat for seat, each in enumerate(snapshot.players) if each.id == self.id), None)
            tracked = self.tracked_games[snapshot.game] = self.tracker.add_view(self, snapshot, seat)
        view = tracked.views[self]
        self._check_fleet(tracked, view, snapshot)
        known, was_over = len(view.turns), view.outcome is not None
        common = view.take_snapshot(snapshot, parsed.turns)
        rewound = common < known
        if rewound or len(view.turns) > tracked.last_seq or (is_new and view.seat is not None):
            tracked.last_seq, tracked.turn, tracked.idle_seconds = len(view.turns), snapshot.turn, 0
        if not (is_new or rewound or self.dropped_by_us):
            for number, turn in enumerate(view.turns[common:], common + 1):
                if not turn.auto:
                    self.tracker.latency.time(tracked, view, number, turn.by, now)
        if not (was_over or self._away):
            self._resumed(now)
        self._note_ending(tracked, view, was_over)
        self.on_snapshot(tracked, rewound or (was_over and view.outcome is None))

    def _check_fleet(self, tracked: TrackedGame, view: View, snapshot: Snapshot) -> None:
        """The truth about a fleet is what its player sent, which the first snapshot only picks out."""
        checker, shown = tracked.checker, snapshot.fleet or ()
        if view.seat is not None and checker.fleets[view.seat] is None:
            for sent in self.fleets_sent:
                if set(sent) == set(shown):
                    checker.note_fleet(view.seat, sent)
        own = () if view.seat is None else checker.fleets[view.seat] or ()
        if snapshot.seat != view.seat or set(shown) != set(own):
            text = f"a snapshot for {view} has a seat or a fleet that is not theirs"
            checker.add_fault(Fault.BAD_FRAMES, view.seat, text)
            for seat in {0, 1} - {view.seat}:
                checker.note_exposed(seat, set(shown) - set(own))

    def _note_ending(self, tracked: TrackedGame, view: View, was_over: bool) -> None:
        is_over = view.outcome is not None
        if is_over != was_over or (is_over and tracked.checker.rewound):
            if is_over and not was_over and tracked.resigning:
                self.tracker.latency.give_up(tracked, view)
            self.tracker.note_change(tracked, was_over, is_over)
            self.wake(tracked)

    def _search(self, parsed: ParsedFrame) -> None:
        """A frame that names no game may be about any that this socket follows."""
        for tracked in self.tracked_games.values():
            view = tracked.views[self]
            if view.outcome is None and parsed.game in (None, tracked.checker.game):
                view.search(parsed, self.aimed)
        other = self.tracker.open.get(parsed.game or "")
        if other and self not in other.views and self.id not in other.players and not other.ended:
            View(other.checker, None).search(parsed, ())

    def _in_a_game(self) -> bool:
        return any(tracked.views[self].outcome is None for tracked in self.tracked_games.values())

    def _resumed(self, now: float) -> None:
        if self._lost_at is not None:
            timings = self.stats.own_resume if self.dropped_by_us else self.stats.other_resume
            timings.add(now - self._lost_at)
            self._lost_at = None
            self.dropped_by_us &= self._away
