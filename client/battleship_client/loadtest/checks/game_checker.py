"""The evidence about one game, and what it proves. Nothing here does I/O or reads a clock.

A move's number is the `seq` of its event: the shot sent with `seq` 0 is move 1.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

from battleship_client.loadtest.checks.frames import Clue, interned_turn
from battleship_client.loadtest.report.stats import Count, Fault, Stats
from battleship_shared import Fleet, Placement, Result, Rules, Shot, Square
from battleship_shared.protocol.messages import Snapshot
from battleship_shared.record.record import Record, Turn
from battleship_shared.record.verify import verify

Aim = tuple[int, int, tuple[Square, ...]]
"""A move without its results: number, seat and squares."""


class GameChecker:
    """Each fault is counted once, however many sockets see it."""

    def __init__(self, first: Snapshot, rules: Rules, ours: Sequence[bool], stats: Stats) -> None:
        self.game = first.game
        self.rules = rules
        self.ours = ours
        """For each seat, whether one of the tester's bots has it."""
        self.fleets: list[Fleet | None] = [None, None]
        self.rewound = False
        self._stats = stats
        self._commitments = first.commitments
        self._unseen_moves = len(first.moves)
        self._ship_at: tuple[dict[Square, Placement], ...] = ({}, {})
        self._sent: dict[Aim, None] = {}
        self._announced: dict[tuple[int, Turn], None] = {}
        self._forged: set[Aim] = set()
        self._clues: set[tuple[int, Clue]] = set()
        self._counted: set[tuple[Fault, Hashable]] = set()

    def add_fault(self, fault: Fault, what: Hashable, text: str, count: int = 1) -> None:
        if (fault, what) not in self._counted:
            self._counted.add((fault, what))
            self._stats.add_fault(fault, f"Game {self.game}: {text}.", count)

    def note_sent(self, number: int, seat: int, squares: tuple[Square, ...]) -> None:
        self._sent[_interned_aim((number, seat, squares))] = None

    def note_fleet(self, seat: int, fleet: Fleet) -> None:
        if self.fleets[seat] is None:
            self.fleets[seat] = fleet
            self._ship_at[seat].update(
                (square, ship) for ship in fleet for square in ship.squares(self.rules)
            )
            self._check_clues()

    def check_move(self, number: int, turn: Turn, before: Sequence[Turn] | None) -> None:
        """Check a move as one socket was told it. `before` is the game until then, if that socket knows."""
        if (number, turn) in self._announced:
            return
        self._announced[_interned_move(number, turn)] = None
        self._stats.counts[Count.SHOTS_ANNOUNCED] += len(turn.shots)
        if turn.auto and self.ours[turn.by]:
            self._stats.counts[Count.CLOCK_SHOTS] += len(turn.shots)
        if self._was_sent(number, turn, before or ()):
            self._check_results(number, turn, before)

    def note_rewind(self, first: int, turns: Sequence[Turn]) -> None:
        """A snapshot lacks these moves, which its socket had been told."""
        real = [aim for aim in _aims(turns, first) if aim not in self._forged]
        # Sockets learn of one rewind at different times, and so lose overlapping parts of the game.
        if real and not any(map(self._is_lost, real)):
            self.rewound = True
            self._stats.counts[Count.REWINDS] += 1
        self._note_lost(real, "a snapshot took it back")

    def note_vanished(self) -> None:
        self.add_fault(Fault.VANISHED_GAMES, None, "the server no longer has it")
        self._note_lost((aim_of(*told) for told in self._announced), "its game is gone")

    def note_exposed(self, seat: int, clues: Iterable[Clue]) -> None:
        """Somebody who must not see that seat's fleet was sent these."""
        self._clues.update((seat, clue) for clue in clues)
        self._check_clues()

    def check_record(self, record: Record) -> bool:
        """Hold all that was announced against the final record. False if that is unfit to check by."""
        flaws = verify(record)
        if (record.game, record.rules, record.commitments) != (self.game, self.rules, self._commitments):
            flaws.append("Its code, rules or commitments are not those of the first snapshot.")
        pairs = zip(self.fleets, record.outcome.fleets, strict=False)
        if any(known is not None and set(known) != set(revealed) for known, revealed in pairs):
            flaws.append("A fleet is not the one that its player sent.")
        if flaws:
            self.add_fault(Fault.FALSE_RECORDS, None, f"its record is false. {flaws[0].rstrip('.')}")
            return False
        for seat, fleet in enumerate(record.outcome.fleets):
            self.note_fleet(seat, fleet)
        turns = list(map(interned_turn, record.turns))
        for number, turn in enumerate(turns, 1):
            if (number, turn) not in self._announced:
                self.check_move(number, turn, turns[: number - 1])
        for number, turn in self._announced:
            kept = turns[number - 1] if 0 < number <= len(turns) else None
            if kept is turn:
                continue
            if kept is None or aim_of(number, kept) != aim_of(number, turn):
                self._note_lost([aim_of(number, turn)], "the record lacks it")
            elif not self._is_lost(aim_of(number, turn)):
                # Fired again after a rewind, a shot may rightly have another result.
                for told, true in zip(turn.shots, kept.shots, strict=True):
                    self._compare(number, told, true)
        return True

    def _was_sent(self, number: int, turn: Turn, before: Sequence[Turn]) -> bool:
        aim = _, seat, squares = aim_of(number, turn)
        if aim in self._sent or not self.ours[seat] or number <= self._unseen_moves:
            return True
        sent_for = [sent[0] for sent in self._sent if sent[1:] == (seat, squares)]
        if not shot_by(seat, before).isdisjoint(squares):
            fault, cause = Fault.DOUBLED_SHOTS, "had been fired already"
        elif turn.auto:
            return True
        elif sent_for:
            fault, cause = Fault.MISPLACED_SHOTS, f"was sent as move {sent_for[-1]}"
        else:
            fault, cause = Fault.WRONG_SHOTS, "is not what its shooter sent"
        self._forged.add(aim)
        self.add_fault(fault, aim, f"{_name(aim)} {cause}", len(squares))
        return False

    def _check_results(self, number: int, turn: Turn, before: Sequence[Turn] | None) -> None:
        ships = self._ship_at[1 - turn.by]
        if not ships:
            return
        for index, shot in enumerate(turn.shots):
            ship = ships.get(shot.square)
            if ship is None:
                self._compare(number, shot, Shot(shot.square, Result.MISS))
            elif before is not None:
                struck = shot_by(turn.by, before).union(each.square for each in turn.shots[: index + 1])
                squares = ship.squares(self.rules)
                sinking = Shot(shot.square, Result.SUNK, ship.ship, squares)
                self._compare(
                    number, shot, sinking if struck.issuperset(squares) else Shot(shot.square, Result.HIT)
                )
                if not struck.issuperset(shot.squares):
                    self.note_exposed(1 - turn.by, set(shot.squares) - struck)

    def _compare(self, number: int, told: Shot, true: Shot) -> None:
        # A hit or a miss that says too much is a matter of leaks.
        if told.result is not true.result or (told.result is Result.SUNK and told != true):
            text = f"move {number} at {told.square} was called {_answer(told)}, but was {_answer(true)}"
            self.add_fault(Fault.WRONG_SHOTS, (number, told.square), text)

    def _is_lost(self, aim: Aim) -> bool:
        return (Fault.LOST_SHOTS, aim) in self._counted

    def _note_lost(self, aims: Iterable[Aim], how: str) -> None:
        for aim in aims:
            if aim not in self._forged:
                self.add_fault(Fault.LOST_SHOTS, aim, f"{_name(aim)} was announced, but {how}", len(aim[2]))

    def _check_clues(self) -> None:
        for seat, clue in self._clues:
            for ship in self.fleets[seat] or ():
                if clue == ship or clue in ship.squares(self.rules):
                    self.add_fault(Fault.LEAKED_SHIPS, (seat, ship), f"seat {seat}'s {ship} was given away")


# Thousands of games have the same moves, and need not each keep a copy.
@lru_cache(maxsize=2**16)
def _interned_aim(aim: Aim) -> Aim:
    return aim


@lru_cache(maxsize=2**16)
def _interned_move(number: int, turn: Turn) -> tuple[int, Turn]:
    return number, turn


def aim_of(number: int, turn: Turn) -> Aim:
    return number, turn.by, tuple([shot.square for shot in turn.shots])


def _aims(turns: Iterable[Turn], first: int) -> list[Aim]:
    return [aim_of(number, turn) for number, turn in enumerate(turns, first)]


def shot_by(seat: int, turns: Iterable[Turn]) -> set[Square]:
    return {shot.square for turn in turns if turn.by == seat for shot in turn.shots}


def _name(aim: Aim) -> str:
    number, seat, squares = aim
    return f"move {number}, by seat {seat} at {' '.join(squares)},"


def _answer(shot: Shot) -> str:
    return (
        f"the sinking of {' '.join(shot.squares[:10])}" if shot.result is Result.SUNK else f"a {shot.result}"
    )
