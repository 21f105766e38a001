"""Fixtures that the clients' tests share. A folder's conftest.py imports those that it needs."""

import json
import secrets

import pytest

from battleship_client import Client
from tests.sdk.table import FLEET_TEXT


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
def pool():
    return secrets.token_hex(4)


def second_device(server, home):
    """Another client of the first guest that is saved in that config folder."""
    [file] = home.glob("guests/*/1.json")
    return Client(server.url, token=json.loads(file.read_text())["token"])
