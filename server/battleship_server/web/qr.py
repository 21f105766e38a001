"""An invite's link as a QR code, for a phone."""

import io

import segno
from starlette.requests import Request
from starlette.responses import Response

from battleship_shared import ErrorCode, Refusal
from battleship_shared.protocol.game_code import check_game_code

_MAX_LINK_LENGTH = 300
_HEADERS = {
    "Cache-Control": "private, max-age=600",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def qr_code(request: Request) -> Response:
    """Not async, so Starlette draws it in a thread and games go on meanwhile."""
    path = f"/g/{check_game_code(request.path_params['game'])}"
    public_url = request.app.state.hub.services.settings.public_url
    link = public_url + path if public_url else _address_of_the_page(request, path)
    image = io.BytesIO()
    segno.make_qr(link, error="m").save(
        image, kind="svg", border=3, dark="#14293d", light="#fff", omitsize=True
    )
    return Response(image.getvalue(), headers=_HEADERS, media_type="image/svg+xml")


def _address_of_the_page(request: Request, path: str) -> str:
    """Behind a proxy only the browser knows the link. It says so in a header that no URL can set.

    So nobody can pass round an address on this server that draws a link to somewhere else.
    """
    page = request.headers.get("referer", "").partition("?")[0]
    if not page.endswith(path):
        return str(request.base_url).rstrip("/")[:_MAX_LINK_LENGTH] + path
    if len(page) > _MAX_LINK_LENGTH:
        raise Refusal(ErrorCode.BAD_MESSAGE, "That address is too long for a QR code.")
    return page
