"""A run passes only if it held the load that was asked for."""

import json

import pytest

from battleship_client.cli.plain.loadtest_report import describe
from battleship_client.loadtest.report.status import RunStatus
from battleship_client.loadtest.report.summary import report
from tests.loadtest.command import loadtest


def verdict(trial):
    return report(RunStatus(trial.load.plan, stats=trial.stats, all_in_play_after=0))


async def test_a_server_that_refuses_new_games_fails_the_run_even_if_outages_are_planned(start_server, redis):
    node = start_server("--unlimited-addresses", "none", "--max-games-per-minute", 4, redis_url=redis.url)
    code, out, _ = await loadtest(
        *("--server", node.url, "--games", 2, "--rules", "salvo", "--duration", 3),
        *("--stall", 20, "--max-errors", 1, "--json"),
    )
    found = json.loads(out)
    assert (code, found["failures"]) == (1, ["min_load", "max_errors"])
    players = found["load"]["players"]
    assert players["held"] + players["lost"]["rate_limited"] == pytest.approx(1, abs=0.001)
    assert found["load"]["mean_games"] < 1.8
    text = " ".join(describe(found).split())
    assert f"FAILED: the run held {players['held']:.1%} of the games" in text
    assert "refused with rate_limited" in text


async def test_an_outage_fails_a_run_unless_it_was_planned(begin, proxy):
    trials = [begin(spectators=1, think=0.01, outages_planned=planned) for planned in (False, True)]
    for trial in trials:
        await trial.until(lambda trial=trial: trial.stats.arrived == 3)
        trial.load.measure()
    proxy.refusing = True
    proxy.cut()
    for trial in trials:
        await trial.until(lambda load=trial.stats.window.players: sum(load.lost.values()) > load.asked / 4)
        trial.load.stop()
    proxy.refusing = False
    for trial in trials:
        assert await trial.finish() == {}
    unplanned, planned = map(verdict, trials)
    assert ("min_load" in unplanned["failures"], "min_load" in planned["failures"]) == (True, False)
    for load in unplanned["load"], planned["load"]:
        assert (list(load["players"]["lost"]), list(load["spectators"]["lost"])) == (
            ["no_move"],
            ["disconnected"],
        )
        assert load["players"]["held"] <= 0.75


async def test_thinking_and_the_gaps_between_games_are_part_of_the_load(begin, server):
    slow, quick = begin([server.url], think=2.5), begin([server.url], rules="salvo", spectators=1)
    await slow.until(lambda: slow.stats.arrived == 2 and quick.stats.arrived == 3)
    slow.load.measure()
    quick.load.measure()
    await slow.play(1)
    await quick.until(lambda: quick.stats.window.games)
    for trial in slow, quick:
        assert await trial.finish() == {}
        assert verdict(trial)["load"]["players"] == {"held": 1, "planned": 0, "lost": {}}
