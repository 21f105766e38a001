"""Servers and games as people name them: URLs, bare hosts, links and codes."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from battleship_shared.errors import ErrorCode, Refusal, quoted
from battleship_shared.protocol.game_code import check_game_code

DEFAULT_PORT = 8000
DEFAULT_SERVER = f"127.0.0.1:{DEFAULT_PORT}"

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}
_HOST = re.compile(r"[\w.:-]+")
_LINK = re.compile(r"(.+)/g/([^/?#]+)/?(?:[?#].*)?")


@dataclass(frozen=True)
class Address:
    """Where a server is. `prefix` is the path under which a proxy serves it, such as `/battleship`."""

    host: str
    port: int
    secure: bool = False
    prefix: str = ""

    @classmethod
    def parse(cls, server: "str | Address") -> "Address":
        """Read an http, https, ws or wss URL, or a bare `host:port`. A fault is a `ValueError`."""
        if isinstance(server, Address):
            return server
        try:
            return cls._read(server.strip())
        except ValueError as fault:
            raise ValueError(f"{quoted(server, 60)} is not a server's address: {fault}.") from None

    @classmethod
    def _read(cls, text: str) -> "Address":
        bare = "://" not in text
        try:
            url = urlsplit(f"http://{text}" if bare else text)
            host = (url.hostname or "").encode("idna").decode()
        except ValueError:
            host = ""
        if not _HOST.fullmatch(host):
            raise ValueError(f"give one such as {DEFAULT_SERVER} or https://example.org/battleship")
        if url.scheme not in _SECURE:
            raise ValueError(f"its scheme must be one of {', '.join(_SECURE)}")
        if "@" in url.netloc:
            raise ValueError("it cannot hold a user name or password")
        secure = _SECURE[url.scheme]
        usual_port = DEFAULT_PORT if bare else 443 if secure else 80
        try:
            port = usual_port if url.port is None else url.port
        except ValueError:
            port = 0
        if not port:
            raise ValueError("a port is a number from 1 to 65535")
        prefix = quote(url.path.rstrip("/").removesuffix("/ws"), safe="/%:@+,=")
        return cls(host, port, secure, prefix)

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == (443 if self.secure else 80) else f":{self.port}"
        return f"{'https' if self.secure else 'http'}://{host}{port}{self.prefix}"

    @property
    def socket_url(self) -> str:
        return f"ws{self.url.removeprefix('http')}/ws"

    @property
    def is_local(self) -> bool:
        """Whether it is on this computer, where a proxy could not reach it."""
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host.rstrip(".").rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified

    def link(self, game: str) -> str:
        return f"{self.url}/g/{game}"

    def __str__(self) -> str:
        return self.url


def parse_game(text: str) -> tuple[Address | None, str]:
    """Read a game's code or link: the server, which only a link names, and the code."""
    if link := _LINK.fullmatch(text.strip()):
        return Address.parse(link[1]), check_game_code(link[2])
    if "/" in text:
        raise Refusal(
            ErrorCode.NO_SUCH_GAME, f"{quoted(text, 60)} is not a game's link: those end like /g/K7QM2XPD."
        )
    return None, check_game_code(text)
