"""The browser client: one document, at each address in its routes.json, and the files that it loads.

All addresses in the page are relative, so a proxy may put the server under any path without telling it.
"""

import functools
import gzip
import hashlib
import html
import posixpath
import re
from collections.abc import Awaitable, Callable
from importlib.util import find_spec
from pathlib import Path

import msgspec
from rcssmin import cssmin
from rjsmin import jsmin
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from battleship_server.web.languages import Languages
from battleship_server.web.qr import qr_code, qr_rows
from battleship_server.web.request_rate import counts_as

# Not from `mimetypes`: on Windows that reads the registry, which may call a script plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# rjsmin misreads a template literal inside another. A test compares all that is served with its source.
_MINIFIERS: dict[str, Callable[[bytes], bytes]] = {".css": cssmin, ".js": jsmin, ".svg": bytes}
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
_IMPORT = re.compile(rb'\bfrom ?"(\.[^"]+\.js)";')
_STYLE_IMPORT = re.compile(rb'@import "([\w-]+\.css)";')
_FIELD = re.compile(r"\{(\w+)\}")
_NOT_PAGES = re.compile(r"/(api|static)(/|$)")


class _Page(msgspec.Struct, frozen=True):
    """A row of routes.json. The one with no path is for unknown addresses."""

    path: str | None
    module: str
    styles: tuple[str, ...] = ()
    wording: tuple[str, ...] = ()


class _File:
    def __init__(self, body: bytes, media_type: str) -> None:
        self.digest = hashlib.sha256(body).hexdigest()[:16]
        self.body = body
        self._packed = gzip.compress(body, mtime=0)
        self._media_type = media_type

    def response(self, request: Request, caching: str, status: int = 200) -> Response:
        headers = _HEADERS | {"Cache-Control": caching, "ETag": f'W/"{self.digest}"'}
        if status == 200 and f'"{self.digest}"' in request.headers.get("if-none-match", ""):
            return Response(None, 304, headers)
        if _accepts_gzip(request):
            return Response(self._packed, status, headers | {"Content-Encoding": "gzip"}, self._media_type)
        return Response(self.body, status, headers, self._media_type)


class _Site:
    """Read and minified once, and kept in memory, so no request reaches the file system."""

    def __init__(self, folder: Path) -> None:
        self._languages = Languages(folder / "locales")
        self._files = {
            path.relative_to(folder).as_posix(): _File(
                _MINIFIERS[path.suffix](_read(path)), _MEDIA_TYPES[path.suffix]
            )
            for path in sorted(folder.rglob("*"))
            if path.suffix in _MEDIA_TYPES
        } | {
            f"locales/{language}/{name}.json": _File(msgspec.json.encode(section), "application/json")
            for language, catalogue in self._languages.catalogues.items()
            for name, section in catalogue.items()
        }
        digests = "".join(name + file.digest for name, file in self._files.items())
        self._version = hashlib.sha256(digests.encode()).hexdigest()[:10]
        routes = (folder / "routes.json").read_bytes()
        self.pages = msgspec.json.decode(routes, type=list[_Page])
        self._routes = _as_script(msgspec.json.decode(routes))
        self._template = (folder / "index.html").read_text(encoding="utf-8")
        self._document = functools.lru_cache(maxsize=256)(self._render)

    def endpoint(self, page: _Page) -> Callable[[Request], Awaitable[Response]]:
        @counts_as(0)
        async def document(request: Request) -> Response:
            # To the browser, an escaped slash is no separator.
            slashes = _path_of(request.scope).count("/") - request.scope["raw_path"].lower().count(b"%2f")
            file = self._document(page, "../" * (slashes - 1) or "./", self._languages.choose(request))
            response = file.response(request, _ASK_EACH_TIME, 200 if page.path else 404)
            response.headers.add_vary_header("Accept-Language, Cookie")
            return response

        return document

    def _render(self, page: _Page, root: str, language: str) -> _File:
        static = f"static/{self._version}"
        # Named up front, the files load side by side instead of one level of imports after another.
        links = [
            f'rel="modulepreload" href="{static}/{name}"' for name in self._imports("main.js", page.module)
        ]
        links += [f'rel="preload" as="style" href="{static}/{name}"' for name in page.styles]
        # In the document, the page's wording costs no round trip, and cannot fail to load.
        sections = {name: self._languages.catalogues[language][name] for name in ("main", *page.wording)}
        text = functools.partial(self._languages.text, language)
        fields = {
            "root": root,
            "static": static,
            "preloads": "".join(f"<link {link}>" for link in links),
            "routes": self._routes,
            "wording": _as_script({"languages": self._languages.names, "sections": sections}),
            "language": language,
            "title": html.escape(text("app.name")),
            "description": html.escape(text("site.description")),
            "noscript": text("site.noscript"),
        }
        return _File(_FIELD.sub(lambda found: fields[found[1]], self._template).encode(), "text/html")

    def _imports(self, *modules: str) -> list[str]:
        """These modules, and all that they import as they load."""
        found = list(modules)
        for module in found:
            for address in _IMPORT.findall(self._files[module].body):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(module), address.decode()))
                if name not in found:
                    found.append(name)
        return found

    @counts_as(0)
    async def static(self, request: Request) -> Response:
        file = self._files.get(request.path_params["name"])
        current = request.path_params["version"] == self._version
        # A tab that was opened before an upgrade asks for `exact`, so as not to mix two versions' modules.
        if file is None or (not current and "exact" in request.query_params):
            return PlainTextResponse("Not Found", 404)
        # During an upgrade another node may have served the page. Its version must not be cached from here.
        return file.response(request, _KEEP if current else _ASK_EACH_TIME)


class _TrailingSlash(Route):
    """Takes the address of another route, with a slash after it."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        if match is Match.FULL and scope["raw_path"].endswith(b"/") and _is_routed(scope, scope["path"][:-1]):
            return match, found
        return Match.NONE, {}


@counts_as(0)
async def _drop_slash(request: Request) -> Response:
    """Starlette's own redirect is to a whole URL, which would lose a proxy's scheme and prefix."""
    name, query = request.scope["raw_path"].split(b"/")[-2], request.scope["query_string"]
    return RedirectResponse((b"../" + name + (query and b"?" + query)).decode("latin-1"))


class _UnknownAddress(Route):
    """Takes only what would be a plain 404: the router's 405s come first."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        if match is not Match.FULL or _NOT_PAGES.match(_path_of(scope)):
            return Match.NONE, {}
        return (Match.NONE, {}) if _is_routed(scope, scope["path"]) else (match, found)


def _read(path: Path) -> bytes:
    """A stylesheet comes with those that it imports from its own folder."""
    return _STYLE_IMPORT.sub(lambda found: _read(path.with_name(found[1].decode())), path.read_bytes())


def _as_script(value: object) -> str:
    """JSON in which nothing can end the element."""
    return msgspec.json.encode(value).decode().replace("<", r"\u003c")


def _is_routed(scope: Scope, path: str) -> bool:
    return any(
        route.matches({**scope, "path": path})[0] is not Match.NONE
        for route in scope["router"].routes
        if not isinstance(route, _TrailingSlash | _UnknownAddress)
    )


def _path_of(scope: Scope) -> str:
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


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

ROUTES: list[Route] = [
    *(
        Route(path, _site.endpoint(page))
        for page in _site.pages
        if page.path
        for path in sorted({page.path, page.path.rstrip("/") + "/"})
    ),
    Route("/g/{game}/qr.svg", qr_code),
    Route("/g/{game}/qr.json", qr_rows),
    Route("/t/{tournament}/qr.svg", qr_code),
    Route("/t/{tournament}/qr.json", qr_rows),
    Route("/static/{version}/{name:path}", _site.static),
    _TrailingSlash("/{address:path}/", _drop_slash),
    _UnknownAddress("/{address:path}", _site.endpoint(_site.pages[-1])),
]
