"""A whole run: its processes, its phases, and Ctrl-C."""

import contextlib
import multiprocessing
import time
from collections.abc import Callable

from battleship_client.bots import BotError
from battleship_client.bots.loading import Prepared, prepare
from battleship_client.bots.processes.signals import handling_signals, ignoring_ctrl_c
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.series import Interval, is_due, point
from battleship_client.loadtest.report.stats import Stats
from battleship_client.loadtest.report.status import Phase, RunStatus
from battleship_client.loadtest.run.server_metrics import scraping
from battleship_client.loadtest.run.worker import Instruction, work

_POLL_SECONDS = 0.05
_PROGRESS_SECONDS = 1
_SHORTEST_TIMEOUT = 30


class Run(RunStatus):
    """The load is made in other processes, so that this one can always answer Ctrl-C."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._workers: list[_Worker] = []
        self._arrived = 0
        self._arrived_at = 0.0

    def execute(self, show_progress: "Callable[[Run], None]") -> None:
        """Progress is shown every second, and at once when the phase changes."""
        try:
            bot = prepare(self.plan.bot)
        except BotError as fault:
            self.stats.own_fault = str(fault)
            return
        began = time.monotonic()
        shown_at, shown_phase = 0.0, self.phase
        with handling_signals(self._interrupt), scraping(self):
            try:
                for share in self.plan.shares():
                    self._workers.append(_Worker(share, bot))
                while not (self.stats.done or self.stats.own_fault or self.interrupts > 1):
                    time.sleep(_POLL_SECONDS)
                    self.elapsed = time.monotonic() - began
                    if sum(worker.listen() for worker in self._workers):
                        self.stats = Stats.total(worker.stats for worker in self._workers)
                    if is_due(self.series, self.elapsed):
                        self.series.append(point(self, [worker.interval for worker in self._workers]))
                    self._advance()
                    if self.phase is not shown_phase or self.elapsed - shown_at >= _PROGRESS_SECONDS:
                        shown_at, shown_phase = self.elapsed, self.phase
                        show_progress(self)
            finally:
                for worker in self._workers:
                    worker.end()

    def _advance(self) -> None:
        plan = self.plan
        if self.phase is Phase.ENDING:
            return
        if self.stats.arrived > self._arrived or not all(worker.started for worker in self._workers):
            self._arrived, self._arrived_at = self.stats.arrived, self.elapsed
        if self.interrupts:
            self._enter(Phase.ENDING, Instruction.STOP)
        elif self.all_in_play_after is not None:
            if self.elapsed >= self.all_in_play_after + plan.duration:
                self._enter(Phase.ENDING, Instruction.STOP)
        elif self.stats.arrived == plan.sockets:
            self.all_in_play_after = self.elapsed
            self._enter(Phase.RUNNING, Instruction.MEASURE)
        elif self.elapsed - self._arrived_at > plan.stall + plan.ramp / plan.shares()[-1].games:
            self._enter(Phase.ENDING, Instruction.STOP)

    def _enter(self, phase: Phase, instruction: Instruction) -> None:
        self.phase = phase
        for worker in self._workers:
            worker.tell(instruction)

    def _interrupt(self, *_: object) -> None:
        self.interrupts += 1


class _Worker:
    def __init__(self, plan: Plan, bot: Prepared) -> None:
        self.stats = Stats()
        self.interval = Interval()
        self.started = False
        self._timeout = max(_SHORTEST_TIMEOUT, 2 * plan.stall)
        self._silence = 0.0
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=work, args=(plan, bot, theirs), daemon=True)
        with ignoring_ctrl_c():
            self._process.start()
        theirs.close()

    def listen(self) -> bool:
        """Whether there is news."""
        before = self.stats
        try:
            while not self.stats.done and self._pipe.poll():
                self.stats, self.started, self._silence = self._pipe.recv(), True, 0
                self.interval.add(self.stats)
        except (EOFError, OSError):
            self.stats.own_fault = "One of the load tester's processes died. Was it out of memory?"
            return True
        self._silence += _POLL_SECONDS
        if self._silence > self._timeout and not self.stats.done:
            self.stats.own_fault = "One of the load tester's processes stopped answering. Does the bot hang?"
            return True
        return self.stats is not before

    def tell(self, instruction: Instruction) -> None:
        with contextlib.suppress(OSError):
            self._pipe.send(instruction)

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
