"""What a player types or pastes to sign in. No message here repeats it."""

import re
from dataclasses import dataclass, field

from battleship_client import Address
from battleship_client.cli.errors import BadOption

_LONGEST_LINK_CODE = 16
"""A code has 8 letters and digits, and a key 40. The server says what is wrong with a mistyped one."""
_LONGEST = 200
_IN_A_NOTE = re.compile(r"[^\s<(\"']+/link#[\w-]+|(?<![\w-])(?:\w{5}-){7}\w{5}(?![\w-])")


@dataclass(frozen=True)
class Secret:
    """Only a link names its `server`."""

    server: Address | None
    link_code: str | None = field(default=None, repr=False)
    recovery_key: str | None = field(default=None, repr=False)


def parse_secret(typed: str) -> Secret:
    """A link or a key may stand among other words, as in the saved output of `register`."""
    found = set(_IN_A_NOTE.findall(typed))
    if len(found) > 1:
        raise BadOption("That holds more than one link or recovery key. Give only the latest.")
    base, is_link, secret = " ".join((found.pop() if found else typed).split()).rpartition("/link#")
    size = sum(map(str.isalnum, secret))
    if not size or len(secret) > _LONGEST or "/" in secret or not secret.isprintable():
        raise BadOption("That is not a link code, a link that ends in /link#CODE, or a recovery key.")
    try:
        server = Address.parse(base) if is_link else None
    except ValueError:
        raise BadOption("That link does not begin with a server's address.") from None
    return (
        Secret(server, link_code=secret)
        if size <= _LONGEST_LINK_CODE
        else Secret(server, recovery_key=secret)
    )
