import pytest

from battleship_client.cli.tui import keys
from tests.cli.tui import person
from tests.sdk.table import FLEET
from tests.support.players import bob, fleet_file, pool

__all__ = ["bob", "fleet_file", "pool"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def double_press(monkeypatch):
    """A test reads a screen faster than anyone, so its presses count as double only if it says so."""
    monkeypatch.setattr(keys, "DOUBLE_PRESS_SECONDS", 0)
    return lambda seconds=60: monkeypatch.setattr(keys, "DOUBLE_PRESS_SECONDS", seconds)


@pytest.fixture
def duel(server, bob, fleet_file):
    """`async with duel() as (ada, bobs_picture)`: both have FLEET, and it is Ada's turn."""
    return lambda **terms: person.duel(server, bob, fleet_file, FLEET, **terms)
