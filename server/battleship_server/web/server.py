"""uvicorn, set up for many small, long-lived sockets."""

import contextlib
import socket
import time
from collections.abc import Callable, Iterator
from typing import cast

import uvicorn

from battleship_server.hub.hub import Hub
from battleship_server.web.app import create_app
from battleship_server.web.http_limits import bounded_connection
from battleship_server.web.socket.transport import Transport, bounded_transport

_TICKS_BETWEEN_CHECKS = 20


class Server(uvicorn.Server):
    def __init__(self, hub: Hub, on_started: "Callable[[Server], None]") -> None:
        settings = hub.services.settings
        config = uvicorn.Config(
            create_app(hub),
            http=bounded_connection(hub.limiter, settings.limits.max_hello_seconds),
            ws=bounded_transport(settings.limits.max_outbox_bytes),
            ws_max_size=settings.limits.max_frame_bytes,
            forwarded_allow_ips=list(map(str, settings.trusted_proxies)),
            lifespan="off",
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._hub = hub
        self._on_started = on_started

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_started(self)

    async def on_tick(self, counter: int) -> bool:
        """uvicorn calls this ten times a second."""
        if counter % _TICKS_BETWEEN_CHECKS == 0:
            now, connections = time.monotonic(), cast(set[object], self.server_state.connections)
            for connection in connections:
                if isinstance(connection, Transport):
                    connection.check_silence(now)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Before any socket closes, so that its player is not taken to have left.
        self._hub.services.node.stopping = True
        self._hub.limiter.lift_budgets()
        await super().shutdown(sockets)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again at the end, before the hub and Redis have been shut down."""
        with super().capture_signals():
            yield
            self._captured_signals.clear()
