import asyncio
import json
import signal
from pathlib import Path

import pytest

from battleship_client import Seeking
from battleship_client.bots import load_bot, play_game
from tests.cli.children import children_of, wait_for_the_end_of
from tests.sdk.table import next_event

HUNTER = Path(__file__).parents[3] / "examples" / "bots" / "hunter.py"


async def test_a_bot_is_matched_only_with_a_person_who_asks_for_one(battleship, bob, pool):
    wary = asyncio.create_task(bob.seek(pool=pool))
    await next_event(bob, Seeking)
    bot = await battleship("bot", HUNTER, "--pool", pool, "--games", 2)
    await bot.expect("--opponent bot")
    assert not wary.done()
    wary.cancel()
    await asyncio.wait([wary])
    for _ in range(2):
        game = await bob.seek(pool=pool, opponent="bot")
        await play_game(bob, load_bot("random"), game)
    assert await bot.finish() == 0
    assert (game.players[1 - game.seat].name, game.players[1 - game.seat].bot) == ("hunter", True)
    assert bot.output.count("Fair play checked") == 2
    assert "of 2 games" in bot.output


async def test_two_bots_play_an_invite_and_its_rematch(battleship):
    host = await battleship("bot", HUNTER, "--invite", "--rules", "salvo", "--games", 2)
    code = (await host.expect(r"Invite (\w+) is open"))[1]
    guest = await battleship("bot", HUNTER, "--join", code, "--games", 2, "--name", "Twin", "--think", 0.01)
    assert (await host.finish(), await guest.finish()) == (0, 0)
    assert host.output.count("Playing Twin (bot)") == 2
    assert (host.output + guest.output).count("Won game") == 2


async def test_a_bot_resumes_its_own_game_and_never_its_authors(battleship, bob):
    author = await battleship("play", "--computer", "easy", "--fleet", "random")
    authors_game = (await author.expect(r"Game (\w+):"))[1]
    await author.kill()
    invite = await bob.invite()
    bot = await battleship("bot", HUNTER, "--join", invite.game, "--think", 600)
    await bot.expect("Playing Bob")
    await bot.kill()
    again = await battleship("bot", HUNTER)
    await again.expect(f"Playing Bob: .*{invite.game}")
    await bob.resign(invite)
    assert await again.finish() == 0
    assert authors_game not in bot.output + again.output


async def test_a_bot_at_fault_resigns_and_is_shown_its_line(battleship, bob, tmp_path):
    path = tmp_path / "stubborn.py"
    path.write_text("def aim(view):\n    return 'A1'\n")
    invite = await bob.invite()
    bot = await battleship("bot", path, "--join", invite.game)
    game = await bob.wait_for_start(invite)
    await play_game(bob, load_bot("random"), game)
    assert (game.outcome.winner, game.outcome.reason) == (game.seat, "resigned")
    assert await bot.finish() == 1
    assert f"{path}:2: aim() returned 'A1'. You have already fired at A1." in bot.output


async def test_the_arena_gives_the_same_figures_as_text_and_as_json(battleship):
    words = ["arena", HUNTER, "random", "--games", 10, "--seed", 1, "--processes", 1, "--move-seconds", 60]
    text, data = await battleship(*words, terminal=True), await battleship(*words, "--json")
    assert (await text.finish(), await data.finish()) == (0, 0)
    best = json.loads(data.output)["bots"][0]
    assert (best["name"], best["wins"], sum(best["histogram"].values())) == ("hunter", 10, 10)
    assert "10/10" in text.output
    assert (
        "100.0% (72.2% to 100.0%)  {value:.2f} ({low:.2f} to {high:.2f})".format(**best["mean_shots"])
        in text.output
    )
    assert "hunter beats random" in text.output


async def test_the_arena_names_every_bot_that_cannot_be_loaded(battleship, tmp_path):
    (tmp_path / "typo.py").write_text("def aim(view)\n")
    arena = await battleship("arena", tmp_path / "typo.py", "hard", "hrad")
    assert await arena.finish() == 2
    assert "typo.py:1: SyntaxError" in arena.output
    assert "'hrad' is not a bot" in arena.output


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
async def test_a_hanging_bot_does_not_outlive_the_arena(battleship, tmp_path, ending):
    path = tmp_path / "sleeper.py"
    path.write_text("import time\ndef aim(view):\n    print('asleep')\n    time.sleep(100)\n")
    arena = await battleship("arena", path, "--processes", 1, "--move-seconds", 100, "--json")
    await arena.expect("asleep")
    children = children_of(arena)
    arena.process.send_signal(ending)
    status = await arena.finish()
    wait_for_the_end_of(children)
    if ending == signal.SIGINT:
        assert status == 130
        assert '"complete": false' in arena.output
