"""Stopping along with the program that started this server."""

import contextlib
import os
import signal
import threading


def stop_when_stdin_closes() -> None:
    """The system closes a pipe however its writer dies, which no signal from that writer could promise."""

    def watch() -> None:
        with contextlib.suppress(OSError):
            while os.read(0, 4096):
                pass
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()
