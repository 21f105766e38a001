import asyncio
import re
import signal
import subprocess
import sys
from importlib import metadata

import pytest
import typer

from battleship_client.cli.main import app
from tests.support.processes import clean_environment
from tests.support.release import FIXTURES


async def test_the_command_tells_its_version(run):
    assert await run("--version") == f"battleship, version {metadata.version('battleship')}\n"


async def test_the_help_lists_every_command(run):
    listed = re.findall(r"^  (\w+)  ", await run("--help"), re.M)
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)


async def test_ctrl_c_does_not_wait_for_a_silent_server(battleship):
    callers = asyncio.Queue()
    async with await asyncio.start_server(
        lambda _, writer: callers.put_nowait(writer), "127.0.0.1"
    ) as silent:
        command = await battleship("games", "--server", f"127.0.0.1:{silent.sockets[0].getsockname()[1]}")
        writer = await callers.get()
        command.process.send_signal(signal.SIGINT)
        # A byte now and then, so that the request never times out.
        while command.process.returncode is None:
            if not writer.is_closing():
                writer.write(b"x")
            await asyncio.sleep(0.05)
        writer.close()
    assert await command.finish() == 130


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("verify - <&- >&-", 2, "-: .*"),
        pytest.param(
            "verify record.json >/dev/full",
            1,
            "Input or output failed: No space left on device.",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full."),
        ),
    ],
)
def test_a_closed_or_full_stream_is_no_traceback(line, status, said):
    command = ["sh", "-c", f'"$0" -m battleship_client {line}', sys.executable]
    done = subprocess.run(
        command, cwd=FIXTURES / "release-1.0", env=clean_environment(), capture_output=True, text=True
    )
    assert re.fullmatch(f"{said}\n", done.stderr)
    assert done.returncode == status


async def test_a_home_that_cannot_be_used_is_a_sentence(run, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_HOME", "~no-such-user/battleship")
    assert "names a user who does not exist" in await run("account", status=2)
