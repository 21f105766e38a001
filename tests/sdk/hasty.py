"""A shared server on which absences and turns run out quickly."""

import pytest

from tests.conftest import running
from tests.support.processes import ServerProcess


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    """An absence can be claimed after 3 s, and a matched game's turn lasts 4 s."""
    flags = ["--claim-seconds", 3, "--turn-seconds", 4]
    with running(ServerProcess(tmp_path_factory.mktemp("hasty"), *flags)) as process:
        yield process
