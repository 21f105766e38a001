"""Handling signals for a while."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from types import FrameType


@contextlib.contextmanager
def handling_signals(
    handler: Callable[[int, FrameType | None], None] | signal.Handlers,
    numbers: Sequence[signal.Signals] = (signal.SIGINT, signal.SIGTERM),
) -> Iterator[None]:
    """Only the main thread can set a handler, so in any other this does nothing."""
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


def ignoring_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """A child that is started meanwhile inherits this, which covers the time that it takes to start."""
    return handling_signals(signal.SIG_IGN, [signal.SIGINT])
