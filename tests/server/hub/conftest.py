import pytest

from tests.conftest import running
from tests.support.processes import ServerProcess


@pytest.fixture(scope="module")
def impatient(redis, tmp_path_factory):
    """A node on the shared Redis, on which a second's absence is too long."""
    folder = tmp_path_factory.mktemp("impatient")
    with running(ServerProcess(folder, "--claim-seconds", 1, redis_url=redis.url)) as node:
        yield node
