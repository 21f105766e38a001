"""What the player asks of the server: each request happens, or is visibly refused, pending or unanswered."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from battleship_client import Client, ConnectionFailed, Refusal
from battleship_client.cli.concurrency import first, forever
from battleship_client.cli.text import sentences

_T = TypeVar("_T")

PENDING_SECONDS = 2
EXIT_SECONDS = 3
"""How long quitting waits for answers: enough to find a dead link, and to try a new one."""


@dataclass(eq=False)
class _Request:
    what: str
    overdue: bool = False


class Requests:
    """A request is named as in "your shot at F7", and goes on when the player leaves the step that made it.

    `show` gets the overdue ones whenever they change, and `report` the refusals that nobody is waiting for.
    `listen` lets the player leave while one is overdue.
    """

    def __init__(
        self,
        client: Client,
        *,
        show: Callable[[list[str]], None],
        report: Callable[[str], None],
        listen: Callable[[], Awaitable[NoReturn]],
    ) -> None:
        self._client = client
        self._show = show
        self._report = report
        self._listen = listen
        self._open: list[_Request] = []
        self._tasks: dict[asyncio.Task[Any], str] = {}

    @property
    def server_away(self) -> bool:
        return not self._client.connected or any(request.overdue for request in self._open)

    @contextlib.contextmanager
    def pending(self, what: str) -> Iterator[None]:
        """Around a wait for the server that need not outlast its caller."""
        request = _Request(what)
        self._open.append(request)
        timer = asyncio.get_running_loop().call_later(PENDING_SECONDS, self._fall_due, request)
        try:
            yield
        finally:
            timer.cancel()
            self._open.remove(request)
            if request.overdue:
                self._show_overdue()

    async def confirm(self, what: str) -> NoReturn:
        """Race it against a request that waits for another player: a ping shows whether that arrived."""
        with self.pending(what):
            await self._client.ping()
        await forever()

    def start(self, what: str, call: Awaitable[object]) -> None:
        self._spawn(what, call).add_done_callback(self._report_fault)

    async def send(self, what: str, call: Awaitable[_T], *, listen: bool = True) -> _T:
        """Wait for the answer. Without `listen`, the caller sees to the player's input meanwhile."""
        task = self._spawn(what, call)
        try:
            await first(asyncio.wait([task]), self._listen_when_overdue() if listen else forever())
        except BaseException:
            task.add_done_callback(self._report_fault)
            raise
        return task.result()

    async def close(self, say: Callable[[str], None]) -> None:
        """Wait a moment for the last answers, and `say` what was refused or never answered."""
        self._report = say
        try:
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=EXIT_SECONDS)
        finally:
            for task, what in self._tasks.items():
                if task.cancel():
                    say(sentences.unanswered(what))

    def _spawn(self, what: str, call: Awaitable[_T]) -> "asyncio.Task[_T]":
        async def run() -> _T:
            with self.pending(what):
                return await call

        task = asyncio.create_task(run())
        self._tasks[task] = what
        task.add_done_callback(self._tasks.pop)
        return task

    async def _listen_when_overdue(self) -> NoReturn:
        """No sooner, or a line that was typed ahead would be lost."""
        await asyncio.sleep(PENDING_SECONDS)
        await self._listen()

    def _fall_due(self, request: _Request) -> None:
        # The link may have died silently, which the heartbeat takes much longer to find.
        if not self.server_away:
            self._client.drop()
        request.overdue = True
        self._show_overdue()

    def _show_overdue(self) -> None:
        # From a timer, a closed pipe could not end the command, so it is left for the next line to find.
        with contextlib.suppress(OSError):
            self._show([request.what for request in self._open if request.overdue])

    def _report_fault(self, task: "asyncio.Task[Any]") -> None:
        try:
            task.result()
        except (Refusal, ConnectionFailed) as fault:
            self._report(str(fault))
        except asyncio.CancelledError:
            pass
