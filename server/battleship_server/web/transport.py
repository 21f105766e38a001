"""uvicorn's websocket protocol, with a way to send that never waits."""

import asyncio
from typing import cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.protocol import State

SEND_NOW = "battleship.send_now"
"""The ASGI extension under which the application finds `send`."""


class Transport(WebSocketsSansIOProtocol):
    """A frame goes straight to the socket. The connection's write buffer is its outbox, and is bounded."""

    outbox_bytes: int

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        cast(asyncio.Transport, transport).set_write_buffer_limits(high=self.outbox_bytes)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][SEND_NOW] = {"send": self.send_now}

    def send_now(self, frame: bytes) -> None:
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self.conn.send_text(frame)
            self.transport.write(b"".join(self.conn.data_to_send()))

    def send_receive_event_to_app(self) -> None:
        # uvicorn would log a traceback for this, which any stranger could then fill the log with.
        if self.curr_msg_data_type == "text" and not _is_utf8(b"".join(self.frames)):
            self.conn.fail(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
            self.handle_parser_exception()
        elif not self.transport.is_closing():
            super().send_receive_event_to_app()

    def pause_writing(self) -> None:
        """The outbox is full. The reader is dropped, and will get a snapshot if it comes back."""
        self.transport.abort()

    def keepalive_timeout(self) -> None:
        """A polite close would wait for ever for a dead peer to take what is still buffered."""
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if hasattr(self, "scope"):
            # Breaks a reference cycle, so that the connection is freed without the garbage collector.
            self.scope["extensions"].pop(SEND_NOW, None)


def bounded_transport(outbox_bytes: int) -> type[Transport]:
    """uvicorn takes a class and makes the instances itself."""
    return type("Transport", (Transport,), {"outbox_bytes": outbox_bytes})


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
