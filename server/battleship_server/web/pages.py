"""What a person gets at the server's address, and at a game's link."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route


async def home(request: Request) -> Response:
    return PlainTextResponse("This is a Battleship server. To play: battleship play --server THIS_ADDRESS\n")


async def game(request: Request) -> Response:
    return PlainTextResponse(
        "To join: battleship play --join THIS_LINK\nTo watch: battleship watch THIS_LINK\n"
    )


ROUTES: list[BaseRoute] = [Route("/", home), Route("/g/{game}", game)]
