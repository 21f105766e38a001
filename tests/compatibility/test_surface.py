"""Every name, parameter, flag and field of the release remains. Never edit the fixture to pass."""

import json
import shutil

import pytest

from tests.compatibility import surface
from tests.compatibility.surface import breaks
from tests.support.release import FIXTURES, VERSIONS, Release, run_python

SURFACES = {each: json.loads((FIXTURES / f"release-{each}/surface.json").read_bytes()) for each in VERSIONS}
RELEASED = SURFACES["1.0"]
CLIENT = "client/battleship_client/sdk/client.py"
COMMANDS = "shared/battleship_shared/protocol/commands.py"
BREAKING_EDITS = [
    ("client/battleship_client/__init__.py", '    "look_up",\n', "", "lost: battleship_client.look_up"),
    (CLIENT, "def drop(", "def cut(", "lost: battleship_client.Client.drop"),
    (
        CLIENT,
        "backlog: int = 256",
        "backlog: int = 9",
        "lost: battleship_client.Client defaults backlog to 256",
    ),
    (
        CLIENT,
        "history(self, ",
        "history(self, *, ",
        "lost: battleship_client.Client.history takes cursor at 1",
    ),
    (CLIENT, "def ping(self", "def ping(self, times", "new: battleship_client.Client.ping needs times"),
    (COMMANDS, '"Oops"', '"Whoops"', "lost: battleship_client.Phrase.OOPS = 'Oops'"),
    (COMMANDS, "    phrase: Phrase\n", "    phrase: Phrase\n    to: int\n", "new: schema Say needs to"),
    (COMMANDS, "    | Unwatch\n", "", "lost: schema Command can be Unwatch"),
    (
        "shared/battleship_shared/protocol/messages.py",
        "    auto: bool\n",
        "    auto: bool = False\n",
        "lost: schema Fired always has auto",
    ),
    (
        "client/battleship_client/cli/commands/replay.py",
        'Option("--summary"',
        'Option("--brief"',
        "lost: battleship replay --summary takes no value",
    ),
    (
        "server/battleship_server/main.py",
        '"auto_envvar_prefix": "BATTLESHIP"',
        '"auto_envvar_prefix": "SHIPS"',
        "lost: battleship-server --port reads BATTLESHIP_PORT",
    ),
]


def test_all_of_each_releases_public_surface_remains():
    today = json.loads(run_python(surface.__file__))
    for version, released in SURFACES.items():
        assert breaks(released, today) == [], version


def test_the_fixture_is_the_releases_own_surface(release):
    assert json.loads(release.run(surface.__file__)) == RELEASED


@pytest.fixture
def breaks_after(release, tmp_path):
    def edit(edits):
        copy = Release(shutil.copytree(release.folder, tmp_path / "copy"))
        for file, before, after, *_ in edits:
            source = (copy.folder / file).read_text(encoding="utf-8")
            assert before in source
            (copy.folder / file).write_text(source.replace(before, after), encoding="utf-8")
        return breaks(RELEASED, json.loads(copy.run(surface.__file__)))

    return edit


def test_each_kind_of_breaking_change_is_caught(breaks_after):
    assert {expected for *_, expected in BREAKING_EDITS} - set(breaks_after(BREAKING_EDITS)) == set()


def test_additions_are_allowed(breaks_after):
    additions = [
        (CLIENT, "def ping(self", "def ping(self, times=1"),
        (CLIENT, "    def drop(", "    def wave(self, hand): ...\n    def drop("),
        (COMMANDS, "    phrase: Phrase\n", "    phrase: Phrase\n    to: int = 0\n"),
        (COMMANDS, '    OOPS = "Oops"\n', '    OOPS = "Oops"\n    AHOY = "Ahoy"\n'),
    ]
    assert breaks_after(additions) == []
