import secrets

import pytest

from battleship_client import Client
from tests.sdk.table import FLEET, FLEET_TEXT
from tests.tui import person


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture
async def bob(server):
    async with Client(server.url, name="Bob") as client:
        yield client


@pytest.fixture
def fleet_file(tmp_path):
    path = tmp_path / "fleet.txt"
    path.write_text(FLEET_TEXT)
    return str(path)


@pytest.fixture
def duel(server, bob, fleet_file):
    """`async with duel() as (ada, bobs_picture)`: both have FLEET, and it is Ada's turn."""
    return lambda **terms: person.duel(server, bob, fleet_file, FLEET, **terms)


@pytest.fixture
def pool():
    return secrets.token_hex(4)
