"""The embedded Redis's files after a power cut, a bad disk or a killed rewrite."""

import os
import shutil
import signal
import subprocess

import psutil
import pytest

from battleship_server.store.embedded.embedded_redis import EmbeddedRedis
from tests.server.store.test_embedded import call, pid_at, refusal
from tests.support.processes import wait_until
from tests.support.wire import invite

SHOTS = ["A1", "B2", "C3"]
PUSH = b"*3\r\n$5\r\nRPUSH\r\n$5\r\nshots\r\n$2\r\nD4\r\n"
MULTI = b"*1\r\n$5\r\nMULTI\r\n"
TAILS = {
    "zeros": bytes(4096),
    "one zero": bytes(1),
    "half a command": PUSH[:20],
    "whole lines of a command": PUSH[:-4],
    "half a command, then zeros": PUSH[:20] + bytes(4096),
    "a command whose last bytes are zeros": PUSH[:-3] + bytes(3),
    "half a transaction": MULTI + PUSH,
    "half a transaction, then zeros": MULTI + PUSH + PUSH[:9] + bytes(100),
    "stale bytes": b"\xff\xfe of another file\r\n",
}


@pytest.fixture(scope="module", params=["on PATH", "bundled"])
def original(request, tmp_path_factory):
    """A data folder with three shots in it. It keeps to the program that made it."""
    folder = tmp_path_factory.mktemp("saved")
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "bundled":
            patch.setenv("PATH", "")
        with EmbeddedRedis(folder) as embedded:
            script = "redis.call('RPUSH', 'shots', ARGV[1]); redis.call('SET', 'last', ARGV[1])"
            for shot in SHOTS:
                call(embedded.url, "EVAL", script, 0, shot)
    return folder


@pytest.fixture
def data(original, tmp_path):
    return shutil.copytree(original, tmp_path / "my data")


def last_file(data):
    return max((data / "redis/appendonlydir").glob("*.incr.aof"))


def contents(data):
    return {file.name: file.read_bytes() for file in (data / "redis/appendonlydir").iterdir()}


def shots_in(data):
    with EmbeddedRedis(data) as embedded:
        return call(embedded.url, "LRANGE", "shots", 0, -1)


@pytest.mark.parametrize("tail", TAILS.values(), ids=TAILS)
def test_a_damaged_tail_is_cut_off_once_a_copy_is_kept(data, tail, caplog):
    file = last_file(data)
    sound = file.read_bytes()
    file.write_bytes(sound + tail)
    assert shots_in(data) == SHOTS
    (copy,) = (data / "redis/damaged").iterdir()
    assert (file.read_bytes(), copy.read_bytes()) == (sound, sound + tail)
    (warning,) = caplog.messages
    assert f"last {len(tail)} bytes were removed" in warning
    assert warning.endswith(str(copy))


def test_sound_files_are_left_alone(data, caplog):
    before = contents(data)
    assert shots_in(data) == SHOTS
    assert (contents(data), caplog.messages) == (before, [])


@pytest.mark.parametrize("tail", [b"", bytes(512)], ids=["sound tail", "damaged tail"])
@pytest.mark.parametrize("damage", [bytes(8), b"$9999\r\nB2\r\n"], ids=["zeros", "a length past the end"])
def test_damage_in_the_middle_is_named_and_cut_off_only_by_the_host(data, damage, tail):
    file = last_file(data)
    file.write_bytes(file.read_bytes().replace(b"$2\r\nB2\r\n", damage, 1) + tail)
    before = contents(data)
    message = refusal(data)
    assert f"{file} is damaged after byte" in message
    assert contents(data) == before
    subprocess.run(message.partition("with: ")[2], shell=True, check=True, capture_output=True)
    assert shots_in(data) == SHOTS[:1]


@pytest.mark.parametrize("sound_bytes", [0, 30])
def test_a_damaged_snapshot_is_named_and_kept(data, sound_bytes):
    (base,) = (data / "redis/appendonlydir").glob("*.base.rdb")
    base.write_bytes(base.read_bytes()[:sound_bytes] + bytes(30))
    before = contents(data)
    message = refusal(data)
    assert base.name in message
    assert "restore the data folder from a backup" in message
    assert "-check-" not in message
    assert contents(data) == before


@pytest.mark.parametrize("left", [None, b"", bytes(88)], ids=["missing", "empty", "zeros"])
def test_games_are_not_written_over_when_the_manifest_is_lost(data, left):
    manifest = data / "redis/appendonlydir/appendonly.aof.manifest"
    manifest.unlink()
    if left is not None:
        manifest.write_bytes(left)
    before = contents(data)
    assert f"{manifest}, which lists" in refusal(data)
    assert contents(data) == before


def kill_during_a_rewrite(data):
    """Leaves one more shot, in a second file."""
    with EmbeddedRedis(data) as embedded:
        redis = psutil.Process(pid_at(embedded.url))
        call(embedded.url, "CONFIG SET", "rdb-key-save-delay", 60_000_000)
        call(embedded.url, "BGREWRITEAOF")
        wait_until(lambda: list(data.rglob("temp-*")), "the rewrite has begun")
        call(embedded.url, "RPUSH", "shots", "D4")
        os.killpg(redis.pid, signal.SIGKILL)
        wait_until(lambda: pid_at(embedded.url) not in (None, redis.pid), "Redis is back")


def test_what_a_killed_rewrite_left_is_cleared(data):
    kill_during_a_rewrite(data)
    assert not list(data.rglob("temp-*"))
    assert shots_in(data) == [*SHOTS, "D4"]


def test_the_end_of_an_earlier_file_is_the_middle_of_the_data(data):
    earlier = last_file(data)
    kill_during_a_rewrite(data)
    earlier.write_bytes(earlier.read_bytes()[:-5])
    before = contents(data)
    assert f"{earlier} is damaged after byte" in refusal(data)
    assert contents(data) == before


async def test_a_game_goes_on_after_a_power_cut(start_server, guest):
    server = start_server()
    table = await invite(await guest(server), await guest(server))
    await table.fire(table.first, "A1")
    server.stop()
    with last_file(server.folder / "data").open("ab") as file:
        file.write(bytes(4096))
    server.start()
    assert "last 4096 bytes were removed" in server.output
    back = await guest(server, token=table.second.token)
    await back.expect("snapshot", game=table.game, seq=1)
    await back.ask("fire", "fired", game=table.game, squares=["A1"])
