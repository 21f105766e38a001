import contextlib

import pytest

from battleship_client import Client
from tests.conftest import running
from tests.support.players import pool
from tests.support.processes import RedisProcess, ServerProcess
from tests.support.release import release

__all__ = ["pool", "release"]


@pytest.fixture(scope="module")
def mixed_redis(tmp_path_factory):
    with running(RedisProcess(tmp_path_factory.mktemp("redis"))) as process:
        yield process


@pytest.fixture(scope="module")
def old(release, mixed_redis, tmp_path_factory):
    """A shared node of the release."""
    with running(release.server(tmp_path_factory.mktemp("old"), redis_url=mixed_redis.url)) as process:
        yield process


@pytest.fixture(scope="module")
def new(old, mixed_redis, tmp_path_factory):
    """A shared node of today's code, on the same Redis as `old`."""
    with running(ServerProcess(tmp_path_factory.mktemp("new"), redis_url=mixed_redis.url)) as process:
        yield process


@pytest.fixture
async def connect():
    """`await connect(address, **options)` gives a client."""
    async with contextlib.AsyncExitStack() as stack:
        yield lambda address, **options: stack.enter_async_context(Client(address, **options))
