"""The websocket at `/ws`."""

from contextlib import closing

from starlette.websockets import WebSocket

from battleship_server import metrics
from battleship_server.hub.session import Session
from battleship_server.web.transport import SEND_NOW
from battleship_shared import ErrorCode, Refusal


async def serve_socket(websocket: WebSocket) -> None:
    extension = websocket.scope["extensions"].get(SEND_NOW)
    if extension is None:
        # The peer has gone before it could be answered.
        await websocket.close()
        return
    await websocket.accept()
    with (
        metrics.SOCKETS.track_inprogress(),
        closing(Session(websocket.app.state.hub, extension["send"])) as session,
    ):
        while (event := await websocket.receive())["type"] == "websocket.receive":
            if (text := event.get("text")) is None:
                session.refuse(Refusal(ErrorCode.BAD_MESSAGE, "Send JSON in text frames, not binary ones."))
            else:
                await session.receive(text)
