"""Where the server listens, and the address by which people reach it."""

import errno
import ipaddress
import socket
from collections.abc import Iterable
from typing import NamedTuple

import ifaddr

from battleship_server.errors import StartupError

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
_VIRTUAL_ADAPTERS = ("br-", "bridge", "docker", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")


class Reach(NamedTuple):
    host: str
    """What to bind."""
    lan_host: str | None = None
    """This machine's address on the local network, with `--lan`."""

    def local_url(self, port: int) -> str:
        host = {EVERYWHERE: LOOPBACK, "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def lan_url(self, port: int) -> str | None:
        return f"http://{self.lan_host}:{port}" if self.lan_host else None


def choose_reach(host: str | None, lan: bool, adapters: Iterable[ifaddr.Adapter] | None = None) -> Reach:
    if not lan:
        return Reach(host or LOOPBACK)
    if host not in (None, EVERYWHERE):
        raise StartupError("--lan listens on every address of this machine, so leave --host out.")
    candidates = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), not address.is_private, str(address))
        for adapter in (ifaddr.get_adapters() if adapters is None else adapters)
        for address in (ipaddress.IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4)
        if not address.is_loopback and not address.is_link_local
    ]
    if not candidates:
        raise StartupError("--lan found no network: this machine has only a loopback address.")
    return Reach(EVERYWHERE, min(candidates, key=lambda candidate: candidate[:2])[2])


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as fault:
        if getattr(fault, "errno", None) == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is in use, perhaps by a Battleship server. Stop that, or choose another --port."
            ) from None
        cause = (getattr(fault, "strerror", None) or str(fault)).partition(" (while")[0]
        raise StartupError(f"Cannot listen on {host!r}, port {port}: {cause}.") from None
