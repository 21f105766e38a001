import contextlib
import secrets

import pytest

from battleship_client import Client
from tests.support.proxy import Proxy


@pytest.fixture
async def connect(server):
    """`await connect()` gives a client of the shared server, or of the address given."""
    async with contextlib.AsyncExitStack() as stack:
        yield lambda address=server.url, **options: stack.enter_async_context(Client(address, **options))


@pytest.fixture
async def proxy(server):
    async with Proxy(server.port) as proxy:
        yield proxy


@pytest.fixture
def pool():
    return secrets.token_hex(4)
