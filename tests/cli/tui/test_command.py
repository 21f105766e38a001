"""The real command on a real terminal: which mode it opens, and what it leaves behind."""

import contextlib
import subprocess
import sys

import pytest

from tests.cli.run import Run
from tests.support.processes import clean_environment, free_port

FULL_SCREEN, NORMAL_SCREEN = r"\x1b\[\?1049h", r"\x1b\[\?1049l"


@pytest.fixture
async def battleship(home):
    async with contextlib.AsyncExitStack() as stack:

        async def start(*words, terminal=True, **variables):
            settings = {"BATTLESHIP_HOME": str(home), "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
            run = await Run().start(words, clean_environment(**settings | variables), terminal)
            stack.push_async_callback(run.close)
            return run

        yield start


async def test_play_opens_the_full_screen_and_ctrl_c_says_how_to_resume(battleship, server, bob):
    invite = await bob.invite()
    run = await battleship("play", "--join", bob.link(invite), "--fleet", "random")
    await run.expect(FULL_SCREEN)
    await run.expect("afloat")
    run.type(b"\x03")
    await run.expect(NORMAL_SCREEN)
    await run.expect(f"Game {invite.game} is not over. To resume it:")
    assert await run.finish() == 130


async def test_the_windows_title_signals_your_turn_and_is_given_back(battleship, bob):
    invite = await bob.invite()
    run = await battleship("play", "--join", bob.link(invite), "--fleet", "random")
    await run.expect(r"\x1b\[22;2t")
    game = await bob.wait_for_start(invite)
    if game.my_turn:
        await bob.fire(game, "A1")
    await run.expect(r"\x1b]2;Your turn - Battleship\x07")
    run.type(b"a1\r")
    await run.expect(r"\x1b]2;Battleship\x07")
    run.type(b"\x03")
    await run.expect(r"\x1b\[23;2t")


async def test_quitting_with_no_server_leaves_the_reason_on_the_terminal(battleship):
    run = await battleship("--server", f"127.0.0.1:{free_port()}")
    await run.expect("Play the computer instead")
    run.type(b"\t\r")
    await run.expect(NORMAL_SCREEN + "(?s:.*)Cannot reach")
    assert await run.finish() == 1


async def test_with_no_server_the_menu_moves_to_a_private_one_and_plays_the_computer(battleship):
    run = await battleship("--server", f"127.0.0.1:{free_port()}")
    await run.expect("Play the computer instead")
    run.type(b"\r")
    await run.expect("Arrange your fleet")
    run.type(b"\r")
    await run.expect("Your turn")
    run.type(b"quit\r")
    await run.expect("play --computer medium")
    assert await run.finish() == 0


async def test_off_a_terminal_the_bare_command_prints_its_help(battleship):
    run = await battleship(terminal=False)
    assert await run.finish() == 2
    assert "Usage: battleship" in run.output


def test_textual_is_imported_only_when_a_screen_opens():
    check = "import sys, battleship_client.cli.main; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


async def test_replay_opens_the_review_on_the_full_screen(battleship, bob):
    game = await bob.computer("easy")
    await bob.wait_for_turn(game)
    await bob.fire(game, "A1")
    await bob.resign(game)
    run = await battleship("replay", bob.server.link(game.game))
    await run.expect(FULL_SCREEN + "(?s:.*)Estimated accuracy")
    run.type(b"q")
    assert await run.finish() == 0
