"""`battleship loadtest`, as a real process."""

import json
import re
import signal
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from battleship_client.cli.plain.loadtest_report import describe
from tests.loadtest.command import loadtest, progress_until, result, started
from tests.support.processes import free_port

DOCS = Path(__file__).parents[3] / "docs" / "load-testing.md"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and ulimit")


def keys(report):
    for key, value in report.items():
        yield key
        for part in value[:1] if isinstance(value, list) else [value]:
            if isinstance(part, dict) and key not in ("plan", "errors", "unknown_fields"):
                yield from keys(part)


@posix
async def test_a_sound_run_passes_with_a_documented_report_whatever_the_soft_file_limit(server, other_server):
    code, out, errors = await loadtest(
        *("--server", server.url, "--server", other_server.url, "--games", 20, "--spectators", 6),
        *("--processes", 2, "--duration", "0.02m", "--think", "100ms", "--ramp", 0.3, "--stagger", "--json"),
        before=("sh", "-c", 'ulimit -Sn 30; exec "$@"', "sh"),
    )
    report = json.loads(out)
    assert (code, report["passed"], report["failures"]) == (0, True, [])
    assert report["games"]["refereed"] == report["games"]["started"] >= 20
    assert all(each["count"] and each["p50"] <= each["max"] for each in report["latency_ms"].values())
    assert "running" in [json.loads(line)["phase"] for line in errors.splitlines()]
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", DOCS.read_text()))))
    assert set(keys(report)) <= documented
    assert (report["plan"]["duration"], report["plan"]["think"]) == (1.2, 0.1)
    assert report["server_version"] == version("battleship")
    assert [node["server"] for node in report["server_metrics"]] == [server.url, other_server.url]
    assert any(point["shots_per_second"] and point["p99_ms"] for point in report["series"])
    assert "PASSED" in describe(report)


@posix
async def test_ctrl_c_ends_the_games_and_prints_the_report_which_fails_past_each_threshold(server):
    async with started(
        "--server",
        server.url,
        "--games",
        2,
        "--think",
        0.02,
        "--duration",
        60,
        "--max-p99",
        0,
        "--json",
        "--min-shots-per-second",
        10_000,
        "--max-errors",
        0,
    ) as run:
        await progress_until(run, lambda line: line["phase"] == "running" and line["p99_ms"])
        run.send_signal(signal.SIGINT)
        code, out, _ = await result(run)
    report = json.loads(out)
    assert (code, report["failures"], report["interrupted"]) == (1, ["max_p99", "min_shots_per_second"], True)
    assert report["games"]["refereed"] == report["games"]["started"]


@posix
async def test_a_second_ctrl_c_prints_at_once_and_does_not_pass(proxy):
    async with started(
        "--server", proxy.url, "--games", 1, "--duration", 60, "--stall", 600, "--json"
    ) as run:
        await progress_until(run, lambda line: line["phase"] == "running")
        proxy.flowing.clear()
        run.send_signal(signal.SIGINT)
        await progress_until(run, lambda line: line["phase"] == "ending")
        run.send_signal(signal.SIGINT)
        code, out, _ = await result(run)
    assert code == 1
    assert "cut_short" in json.loads(out)["failures"]


async def test_a_run_that_referees_nothing_fails_and_says_why():
    code, out, _ = await loadtest("--server", f"127.0.0.1:{free_port()}", "--stall", 0.5)
    assert code == 1
    assert "no shot was refereed" in out
    assert "nothing is listening there" in out


async def test_a_slow_bot_makes_the_generator_the_bottleneck(server, tmp_path):
    bot = tmp_path / "slow.py"
    bot.write_text(
        "import time\ndef aim(view):\n    print('hm')\n    time.sleep(0.2)\n    return view.unshot[0]\n"
    )
    code, out, _ = await loadtest("--server", server.url, "--games", 1, "--duration", 1, "--bot", bot)
    assert code == 0
    assert "The load generator was the bottleneck" in out
    assert "hm" not in out


async def test_a_bot_that_raises_is_blamed_and_the_server_is_not(server, tmp_path):
    bot = tmp_path / "broken.py"
    bot.write_text("def aim(view):\n    return 1 / 0\n")
    code, out, errors = await loadtest("--server", server.url, "--games", 1, "--bot", bot, "--json")
    report = json.loads(out)
    assert code == 2
    assert "broken.py" in errors
    assert "generator_fault" in report["failures"]
    assert not any(report["faults"].values())
