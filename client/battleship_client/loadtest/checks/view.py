"""One game as one socket has been told it."""

from collections.abc import Sequence

from battleship_client.loadtest.checks.frames import Clue, ParsedFrame
from battleship_client.loadtest.checks.game_checker import GameChecker, aim_of, shot_by
from battleship_client.loadtest.report.stats import Fault
from battleship_shared import Square
from battleship_shared.protocol.messages import Ended, Fired, Snapshot
from battleship_shared.record.record import Outcome, Turn

_SEATS = (0, 1)


class View:
    __slots__ = ("checker", "outcome", "seat", "seq", "turns")

    def __init__(self, checker: GameChecker, seat: int | None) -> None:
        self.checker = checker
        self.seat = seat
        self.seq = 0
        self.turns: list[Turn] = []
        """The moves from the first on. After a gap it stops short of `seq`, until a snapshot comes."""
        self.outcome: Outcome | None = None

    def __str__(self) -> str:
        return "a spectator" if self.seat is None else f"seat {self.seat}"

    def take_snapshot(self, snapshot: Snapshot, turns: Sequence[Turn]) -> int:
        """Returns how many moves the snapshot has in common with what was known."""
        common = 0
        for old, new in zip(self.turns, turns, strict=False):
            if old is not new and aim_of(0, old) != aim_of(0, new):
                break
            common += 1
        self.checker.note_rewind(common + 1, self.turns[common:])
        known, self.turns = self.turns, []
        for index, turn in enumerate(turns):
            if index >= common or turn is not known[index]:
                self.checker.check_move(index + 1, turn, self.turns)
            self.turns.append(turn)
        self.seq = snapshot.seq
        self.outcome = snapshot.outcome if snapshot.turn is None else None
        return common

    def take_move(self, fired: Fired, turn: Turn) -> bool:
        """Returns whether it is news."""
        number = fired.seq
        if number <= self.seq:
            if self.turns[number - 1 : number] == [turn]:
                text = f"{self} was told move {number} twice"
                self.checker.add_fault(Fault.DOUBLED_SHOTS, aim_of(number, turn), text, len(turn.shots))
            else:
                self.checker.check_move(
                    number, turn, self.turns[: number - 1] if number <= len(self.turns) else None
                )
            return False
        if self.outcome is not None:
            # The game goes on after an ending that showed both fleets.
            for seat, fleet in zip(_SEATS, self.outcome.fleets, strict=False):
                if seat != self.seat:
                    self.checker.note_exposed(seat, fleet)
            self.outcome = None
        self._advance(number)
        follows = number == len(self.turns) + 1
        self.checker.check_move(number, turn, self.turns if follows else None)
        if follows:
            self.turns.append(turn)
        return True

    def take_ending(self, ended: Ended) -> None:
        if ended.seq > self.seq:
            self._advance(ended.seq)
            # So that a move which comes after all is news, and not a repeat.
            self.seq -= 1
        self.outcome = ended.outcome

    def search(self, parsed: ParsedFrame, aimed: Sequence[Square]) -> None:
        """Look for ships in a frame. `aimed` is this socket's last move, which an error may repeat."""
        explained: set[Clue] = {*aimed, *shot_by(0, self.turns), *shot_by(1, self.turns)}
        if self.seat is not None:
            for ship in self.checker.fleets[self.seat] or ():
                explained.update([ship, *ship.squares(self.checker.rules)])
        for seat in _SEATS:
            if seat != self.seat:
                named = [square for struck, square in parsed.named_hits if struck == seat]
                self.checker.note_exposed(seat, [*(parsed.clues - explained), *named])

    def _advance(self, seq: int) -> None:
        if missed := seq - self.seq - 1:
            text = f"{self} got event {seq} after event {self.seq}"
            self.checker.add_fault(Fault.UNDELIVERED_EVENTS, (self.seq, seq), text, missed)
        self.seq = seq
