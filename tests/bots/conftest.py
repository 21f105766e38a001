import textwrap

import pytest


@pytest.fixture
def write(tmp_path):
    """`write(source)` gives the path of a bot's file, whose line 1 is the source's first."""

    def write(source, name="mybot.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"))
        return str(path)

    return write
