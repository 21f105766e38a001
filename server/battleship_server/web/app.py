"""The Starlette application."""

from starlette.applications import Starlette
from starlette.routing import WebSocketRoute

from battleship_server.hub.hub import Hub
from battleship_server.web import api, pages
from battleship_server.web.socket import serve_socket
from battleship_shared import Refusal


def create_app(hub: Hub) -> Starlette:
    app = Starlette(
        routes=[WebSocketRoute("/ws", serve_socket), *api.ROUTES, *pages.ROUTES],
        exception_handlers={Refusal: api.refused},
    )
    app.state.hub = hub
    return app
