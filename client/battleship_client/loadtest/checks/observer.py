"""One socket's frames, on their way to the referee."""

from abc import ABC, abstractmethod
from time import perf_counter

from battleship_client.loadtest.checks.frames import Reading, read
from battleship_client.loadtest.checks.tracked_game import Table
from battleship_client.loadtest.checks.tracker import Referee
from battleship_client.loadtest.checks.view import View
from battleship_client.loadtest.report.stats import Count, Fault, count_name
from battleship_client.sdk.address import Address
from battleship_shared import ErrorCode, Fleet, Square
from battleship_shared.protocol.messages import Ended, Error, Fired, Snapshot, Unwatched, Welcome


class Witness(ABC):
    """It sees each frame before the SDK does, and never looks at the SDK's picture."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.tally = referee.tally
        self.tables: dict[str, Table] = {}
        self.id = ""
        self.fleets_sent: list[Fleet] = []
        self.aimed: tuple[Square, ...] = ()
        self.dropped_by_us = False
        self._lost_at: float | None = None
        self._away = False

    @property
    @abstractmethod
    def server(self) -> Address: ...

    @abstractmethod
    def cut(self) -> None: ...

    @abstractmethod
    def wake(self, table: Table) -> None: ...

    @abstractmethod
    def recall(self, game: str) -> None: ...

    @abstractmethod
    def on_snapshot(self, table: Table, rewound: bool) -> None: ...

    @property
    def is_resuming(self) -> bool:
        return self._away or self._lost_at is not None

    def leave(self, table: Table) -> None:
        del self.tables[table.case.game]
        self.referee.dismiss(self, table)
        if not self._in_a_game():
            # A socket that never got its game back took at least this long.
            self._resumed(perf_counter())

    def on_lost(self) -> None:
        """The socket is gone, by our hand if `dropped_by_us`."""
        if not self._away:
            self._away = True
            self.tally.connected -= 1
            self.tally.counts[Count.OWN_DROPS if self.dropped_by_us else Count.OTHER_DROPS] += 1
            if self._lost_at is None and self._in_a_game():
                self._lost_at = perf_counter()

    def on_frame(self, frame: str | bytes) -> None:
        now = perf_counter()
        reading = read(frame)
        message = reading.message
        if isinstance(message, Fired):
            if table := self.tables.get(message.game):
                self._take_move(table, message, reading, now)
        elif isinstance(message, Snapshot):
            self._take_snapshot(message, reading, now)
        elif isinstance(message, Ended):
            if table := self.tables.get(message.game):
                view = table.views[self]
                was_over = view.outcome is not None
                view.take_ending(message)
                self._note_ending(table, view, was_over)
        elif isinstance(message, Welcome):
            self.tally.connected += self._away or not self.id
            self.id = message.player.id
            self.tally.counts[Count.RECONNECTS] += self._away
            self._away = False
            self.dropped_by_us &= self._lost_at is not None
        elif isinstance(message, Unwatched):
            # The game came back to life just as we left it.
            if (table := self.tables.get(message.game)) and table.views[self].outcome is None:
                self.recall(message.game)
        elif isinstance(message, Error):
            count_name(self.tally.errors, message.code)
            if message.code == ErrorCode.NO_SUCH_GAME and (table := self.tables.get(message.game or "")):
                self.referee.vanish(table)
        elif reading.flaw:
            self.tally.blame(Fault.BAD_FRAMES, f"A frame breaks the protocol: {reading.flaw}.")
        if reading.clues or reading.named_hits:
            self._search(reading)
        for name in reading.unknown_fields:
            count_name(self.tally.unknown_fields, name)

    def _take_move(self, table: Table, fired: Fired, reading: Reading, now: float) -> None:
        view = table.views[self]
        was_over = view.outcome is not None
        if view.take_move(fired, reading.turns[0]):
            if fired.seq > table.furthest:
                table.furthest, table.turn, table.quiet = fired.seq, fired.turn, 0
            if not fired.auto:
                self.referee.stopwatch.time(table, view, fired.seq, fired.by, now)
        if was_over:
            self._note_ending(table, view, was_over)

    def _take_snapshot(self, snapshot: Snapshot, reading: Reading, now: float) -> None:
        table = self.tables.get(snapshot.game)
        is_new = table is None
        if table is None:
            over = snapshot.outcome is not None and snapshot.turn is None
            if snapshot.game in self.referee.given_up or (over and snapshot.game not in self.referee.open):
                return
            # By the players' ids, since `seat` is one of the things that a faulty server could get wrong.
            seat = next((seat for seat, each in enumerate(snapshot.players) if each.id == self.id), None)
            table = self.tables[snapshot.game] = self.referee.admit(self, snapshot, seat)
        view = table.views[self]
        self._check_fleet(table, view, snapshot)
        known, was_over = len(view.turns), view.outcome is not None
        common = view.take_snapshot(snapshot, reading.turns)
        rewound = common < known
        if rewound or len(view.turns) > table.furthest or (is_new and view.seat is not None):
            table.furthest, table.turn, table.quiet = len(view.turns), snapshot.turn, 0
        if not (is_new or rewound or self.dropped_by_us):
            for number, turn in enumerate(view.turns[common:], common + 1):
                if not turn.auto:
                    self.referee.stopwatch.time(table, view, number, turn.by, now)
        if not (was_over or self._away):
            self._resumed(now)
        self._note_ending(table, view, was_over)
        self.on_snapshot(table, rewound or (was_over and view.outcome is None))

    def _check_fleet(self, table: Table, view: View, snapshot: Snapshot) -> None:
        """The truth about a fleet is what its player sent, which the first snapshot only picks out."""
        case, shown = table.case, snapshot.fleet or ()
        if view.seat is not None and case.fleets[view.seat] is None:
            for sent in self.fleets_sent:
                if set(sent) == set(shown):
                    case.note_fleet(view.seat, sent)
        own = () if view.seat is None else case.fleets[view.seat] or ()
        if snapshot.seat != view.seat or set(shown) != set(own):
            text = f"a snapshot for {view} has a seat or a fleet that is not theirs"
            case.blame(Fault.BAD_FRAMES, view.seat, text)
            for seat in {0, 1} - {view.seat}:
                case.expose(seat, set(shown) - set(own))

    def _note_ending(self, table: Table, view: View, was_over: bool) -> None:
        is_over = view.outcome is not None
        if is_over != was_over or (is_over and table.case.rewound):
            if is_over and not was_over and table.resigning:
                self.referee.stopwatch.give_up(table, view)
            self.referee.note_change(table, was_over, is_over)
            self.wake(table)

    def _search(self, reading: Reading) -> None:
        """A frame that names no game may be about any that this socket follows."""
        for table in self.tables.values():
            view = table.views[self]
            if view.outcome is None and reading.game in (None, table.case.game):
                view.search(reading, self.aimed)
        other = self.referee.open.get(reading.game or "")
        if other and self not in other.views and self.id not in other.players and not other.ended:
            View(other.case, None).search(reading, ())

    def _in_a_game(self) -> bool:
        return any(table.views[self].outcome is None for table in self.tables.values())

    def _resumed(self, now: float) -> None:
        if self._lost_at is not None:
            timings = self.tally.own_resume if self.dropped_by_us else self.tally.other_resume
            timings.add(now - self._lost_at)
            self._lost_at = None
            self.dropped_by_us &= self._away
