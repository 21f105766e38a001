import asyncio
import random

import pytest

from tests.faults.load import GAMES, TURN_SECONDS, Load

_COLUMNS = "Fault", "Times", "Shots", "Lost", "Resumes", "Median ms", "p99 ms", "Notes"
_rows = []


@pytest.fixture
def dice():
    return random.Random(5)


@pytest.fixture
def start_node(start_server):
    """In a thread, so that a proxy in this process goes on passing traffic."""
    return lambda *flags, **options: asyncio.to_thread(
        start_server, "--turn-seconds", TURN_SECONDS, *flags, forks=False, **options
    )


@pytest.fixture
def start_load(tmp_path):
    loads = []

    def start(servers, *flags):
        loads.append(Load(tmp_path, servers, *flags))
        return loads[-1]

    yield start
    for load in loads:
        load.process.kill()
        load.process.wait()


@pytest.fixture
def judge():
    """End a load, and require that the referee found nothing but what is `forgiven`."""

    async def judge(load, fault, times, notes="", forgiven=()):
        await load.in_full_swing()
        report = await load.finish()
        resumes = report["resume_ms"]["other_drops"]
        if forgiven:
            notes += f", {report['faults']['vanished_games']} matched games"
        counts = report["shots"]["refereed"], report["faults"]["lost_shots"], resumes["count"]
        waits = ("" if resumes[key] is None else f"{resumes[key]:.0f}" for key in ("p50", "p99"))
        _rows.append((fault, len(times), *(f"{count:,}" for count in counts), *waits, notes))

        assert set(report["failures"]) <= set(forgiven), report["examples"]
        assert report["clock"] == {"shots": 0, "timeout": 0, "aborted": 0}
        assert report["games"]["refereed"] >= GAMES
        assert report["games"]["unfinished"] == 0
        return report

    return judge


def pytest_terminal_summary(terminalreporter):
    for row in [_COLUMNS, ["---"] * len(_COLUMNS), *_rows]:
        terminalreporter.write_line(f"| {' | '.join(map(str, row))} |")
