"""An HTTP connection. uvicorn's own waits for a request for ever, and takes one of any size."""

import asyncio
import logging

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_REQUEST_BYTES = 65_536
_REQUESTS_AHEAD = 16

# uvicorn warns of every malformed request, which any stranger could fill a log with.
_faults_only = logging.getLogger(__name__)
_faults_only.setLevel(logging.ERROR)


class Connection(HttpToolsProtocol):
    timeout_seconds: float
    """How many seconds the peer has to send a request, or to read an answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.logger = _faults_only
        self._received = 0
        self._timer = self.loop.call_later(self.timeout_seconds, self._time_out)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > _REQUEST_BYTES:
            self.send_400_response("That request is too big.")
        else:
            super().data_received(data)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= _REQUESTS_AHEAD:
            # The parser stops here, and uvicorn answers 400 and hangs up.
            raise ValueError("Too many requests are waiting on this connection.")
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._received = 0
        if self.parser is not None:
            self._restart_timer()

    def handle_websocket_upgrade(self) -> None:
        super().handle_websocket_upgrade()
        self._retire()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._retire()

    def _time_out(self) -> None:
        if self.cycle and not self.cycle.response_complete and not self.flow.write_paused:
            # It is the peer who is waiting.
            self._restart_timer()
        else:
            self.transport.abort()

    def _restart_timer(self) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(self.timeout_seconds, self._time_out)

    def _retire(self) -> None:
        self._timer.cancel()
        # The parser refers back to this, and after an upgrade uvicorn leaves that cycle to the collector.
        self.parser = None  # type: ignore[assignment]


def bounded_connection(timeout: float) -> type[Connection]:
    """uvicorn takes a class and makes the instances itself."""
    return type("Connection", (Connection,), {"timeout_seconds": timeout})
