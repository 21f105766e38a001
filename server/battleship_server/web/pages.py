"""The browser client: one page, at `/` and at every game's link, and the files that it loads.

All addresses in the page are relative, so a proxy may put the server under any path without telling it.
"""

import gzip
import hashlib
from importlib.util import find_spec
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from battleship_server.web.qr import qr_code

# Not from `mimetypes`: on Windows that reads the registry, which may call a script plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'self'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "same-origin",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
_ASK_EACH_TIME = "no-cache"
_KEEP = "public, max-age=31536000, immutable"


class _File:
    def __init__(self, body: bytes, media_type: str) -> None:
        self.digest = hashlib.sha256(body).hexdigest()[:16]
        self._body = body
        self._packed = gzip.compress(body, mtime=0)
        self._media_type = media_type

    def response(self, request: Request, caching: str) -> Response:
        headers = _HEADERS | {"Cache-Control": caching, "ETag": f'W/"{self.digest}"'}
        if f'"{self.digest}"' in request.headers.get("if-none-match", ""):
            return Response(None, 304, headers)
        if _accepts_gzip(request):
            return Response(self._packed, 200, headers | {"Content-Encoding": "gzip"}, self._media_type)
        return Response(self._body, 200, headers, self._media_type)


class _Site:
    """Read once and kept in memory, so no request reaches the file system."""

    def __init__(self, folder: Path) -> None:
        self._files = {
            path.relative_to(folder).as_posix(): _File(path.read_bytes(), _MEDIA_TYPES[path.suffix])
            for path in sorted(folder.rglob("*"))
            if path.suffix in _MEDIA_TYPES
        }
        digests = "".join(name + file.digest for name, file in self._files.items())
        self._version = hashlib.sha256(digests.encode()).hexdigest()[:10]
        self._template = (folder / "index.html").read_text(encoding="utf-8")

    def page(self, path: str) -> Route:
        static = f"static/{self._version}"
        # Named up front, the modules load side by side instead of one level of imports after another.
        modules = "".join(
            f'<link rel="modulepreload" href="{static}/{name}">'
            for name in self._files
            if name.endswith(".js")
        )
        root = "../" * (path.count("/") - 1) or "./"
        html = self._template.replace("{root}", root).replace("{static}", static)
        file = _File(html.replace("<!-- modules -->", modules).encode(), "text/html")

        async def page(request: Request) -> Response:
            return file.response(request, _ASK_EACH_TIME)

        return Route(path, page)

    async def static(self, request: Request) -> Response:
        file = self._files.get(request.path_params["name"])
        if file is None:
            return PlainTextResponse("Not Found", 404)
        # During an upgrade another node may have served the page. Its version must not be cached from here.
        current = request.path_params["version"] == self._version
        return file.response(request, _KEEP if current else _ASK_EACH_TIME)


def _accepts_gzip(request: Request) -> bool:
    for offer in request.headers.get("accept-encoding", "").lower().replace(" ", "").split(","):
        coding, _, weight = offer.partition(";q=")
        if coding == "gzip":
            return not weight or bool(weight.strip("0."))
    return False


def _client_folder() -> Path:
    """Found, not imported: the server runs none of the client's code."""
    package = find_spec("battleship_client")
    assert package is not None, "The server and the client are installed together."
    assert package.origin is not None
    return Path(package.origin).with_name("web")


_site = _Site(_client_folder())

ROUTES: list[BaseRoute] = [
    _site.page("/"),
    _site.page("/g/{game}"),
    # Starlette's own redirect for a trailing slash would lose a proxy's prefix.
    _site.page("/g/{game}/"),
    Route("/g/{game}/qr.svg", qr_code),
    Route("/static/{version}/{name:path}", _site.static),
]
