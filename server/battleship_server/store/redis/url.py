"""Reading `--redis-url`. redis-py reads its usual forms; this adds Valkey's schemes and Sentinel."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from redis.asyncio.connection import parse_url

_URL = re.compile(r"(?:redis|valkey)(?P<tls>s?)(?P<sentinel>\+sentinel)?://(?P<rest>.*)", re.I | re.DOTALL)
_SENTINELS = re.compile(r"(?P<user>[^/?]*@)?(?P<hosts>[^/?]+)/(?P<name>[^/?]+)(?P<rest>.*)", re.DOTALL)
_SCHEMES = "redis://, rediss://, valkey://, valkeys://, unix://, redis+sentinel:// or rediss+sentinel://"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host


class RedisUrl(NamedTuple):
    addresses: list[Address]
    """One Redis, or the sentinels."""
    options: dict[str, Any]
    """For redis-py's connections."""
    service: str | None = None
    """The name under which the sentinels watch the primary."""


def parse_redis_url(url: str) -> RedisUrl:
    """A fault is a ValueError, whose text never repeats the URL, since that may hold a password."""
    form = _URL.fullmatch(url.strip())
    if form is None:
        if not url.lower().startswith("unix://"):
            raise ValueError(f"it must start with {_SCHEMES}")
        options = dict(parse_url(url))
        return RedisUrl([Address(str(options.get("path", "")), 0)], options)
    scheme = f"redis{form['tls'].lower()}://"
    if not form["sentinel"]:
        return RedisUrl([_address(scheme + form["rest"], 6379)], dict(parse_url(scheme + form["rest"])))
    parts = _SENTINELS.fullmatch(form["rest"])
    if parts is None:
        raise ValueError(
            "name the sentinels and their primary, as in redis+sentinel://one:26379,two:26379/NAME"
        )
    sentinels = [_address(scheme + host.strip(), 26379) for host in parts["hosts"].split(",") if host.strip()]
    options = dict(parse_url(f"{scheme}{parts['user'] or ''}primary{parts['rest']}"))
    return RedisUrl(sentinels or [Address("localhost", 26379)], options, unquote(parts["name"]))


def _address(url: str, usual_port: int) -> Address:
    try:
        place: dict[str, Any] = dict(parse_url(url.partition("?")[0]))
    except ValueError:
        raise ValueError(
            "a port is a number up to 65535, and a password needs # / ? written as %23 %2F %3F"
        ) from None
    return Address(place.get("host", "localhost"), place.get("port", usual_port))
