import concurrent.futures
import contextlib
import json
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from battleship_server.errors import StartupError
from battleship_server.store.embedded import binary as redis_binary
from battleship_server.store.embedded.data_folder import try_lock
from battleship_server.store.embedded.embedded_redis import EmbeddedRedis
from tests.support.processes import wait_until

HOST = """
import pathlib, sys
from battleship_server.store.embedded.embedded_redis import EmbeddedRedis
with EmbeddedRedis(pathlib.Path(sys.argv[1])) as embedded:
    try:
        print(embedded.url, flush=True)
        sys.stdin.read()
    except KeyboardInterrupt:
        print("interrupted", flush=True)
        sys.stdin.read()
"""


def call(url, *words):
    with redis.Redis.from_url(url, decode_responses=True, protocol=2, retry=Retry(NoBackoff(), 0)) as client:
        return client.execute_command(*words)


def pid_at(url):
    with contextlib.suppress(redis.ConnectionError):
        return call(url, "INFO")["process_id"]


def refusal(data_dir):
    with pytest.raises(StartupError) as caught, EmbeddedRedis(data_dir):
        pass
    return str(caught.value)


def files_are_free(data_dir):
    lock = try_lock(data_dir / "redis" / "redis.lock")
    return lock is not None and lock.close() is None


def save_something(data_dir):
    with EmbeddedRedis(data_dir) as embedded:
        call(embedded.url, "SET", "shot", "F7")


@pytest.fixture
def host(tmp_path):
    """Another process that embeds a Redis in tmp_path, in a process group of its own like a shell's job."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOST, tmp_path], **pipes, start_new_session=True) as process:
        process.url = process.stdout.readline().strip()
        yield process


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Empties PATH. `install(version line, script)` then puts a made-up redis-server on it."""
    program = tmp_path / "bin" / "redis-server"
    program.parent.mkdir()
    monkeypatch.setenv("PATH", str(program.parent))

    def install(version, script="exit 1"):
        program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "{version}" && exit\n{script}\n')
        program.chmod(0o755)

    return install


def test_it_saves_every_write_evicts_nothing_and_opens_no_port(tmp_path):
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "port": "0"}
    with EmbeddedRedis(tmp_path) as embedded:
        assert embedded.url.startswith("unix://")
        assert call(embedded.url, "CONFIG GET", *wanted) == wanted


@pytest.mark.parametrize("name", ["d", "my games 100% #1? 'é' \"$HOME\"", "long" * 40, "船" * 30])
def test_data_outlasts_a_restart_whatever_the_folder_is_called(tmp_path_factory, name):
    data_dir = tmp_path_factory.mktemp("e") / name
    save_something(data_dir)
    with EmbeddedRedis(data_dir) as embedded:
        assert call(embedded.url, "GET", "shot") == "F7"


@pytest.mark.parametrize("name", ["d", "long" * 40])
def test_only_the_owner_can_reach_the_files_or_the_socket(tmp_path_factory, name):
    data_dir = tmp_path_factory.mktemp("e") / name
    data_dir.mkdir()
    data_dir.chmod(0o755)
    with EmbeddedRedis(data_dir) as embedded:
        socket = Path(call(embedded.url, "CONFIG GET", "unixsocket")["unixsocket"])
        assert len(bytes(socket)) < 104
        for path in (data_dir / "redis", socket.parent, socket):
            assert path.stat().st_mode & 0o077 == 0
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o755
    assert not socket.exists()


def test_a_second_server_is_kept_out_of_the_folder(tmp_path, host):
    assert f"Another Battleship server is using the data folder {tmp_path}" in refusal(tmp_path)
    assert call(host.url, "PING")


@pytest.mark.parametrize("below", ["", "games"])
def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path, below):
    (tmp_path / "notes").write_text("mine")
    assert f"{tmp_path / 'notes'} is a file" in refusal(tmp_path / "notes" / below)
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    assert "File name too long" in refusal(tmp_path / ("x" * 300))


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_folder_is_explained(tmp_path):
    (tmp_path / "closed").mkdir(mode=0o500)
    assert "Permission denied" in refusal(tmp_path / "closed")


def test_redis_ends_when_its_server_is_killed(tmp_path, host):
    assert not files_are_free(tmp_path)
    host.kill()
    wait_until(lambda: files_are_free(tmp_path), "Redis has gone")
    assert pid_at(host.url) is None


def test_a_restart_after_kill_9_waits_for_the_old_redis_and_loses_nothing(tmp_path, host):
    old = pid_at(host.url)
    call(host.url, "SET", "shot", "F7")

    def restart():
        with EmbeddedRedis(tmp_path) as embedded:
            return pid_at(embedded.url), call(embedded.url, "GET", "shot")

    os.kill(old, signal.SIGSTOP)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        try:
            host.kill()
            host.wait()
            restarted = pool.submit(restart)
            assert not concurrent.futures.wait([restarted], timeout=0.5).done
        finally:
            os.kill(old, signal.SIGCONT)
        new, shot = restarted.result()
    assert new != old
    assert shot == "F7"


def test_ctrl_c_leaves_redis_running_until_the_server_has_finished(tmp_path, host):
    before = pid_at(host.url)
    assert os.getpgid(before) != host.pid
    os.killpg(host.pid, signal.SIGINT)
    assert host.stdout.readline() == "interrupted\n"
    assert pid_at(host.url) == before
    host.stdin.close()
    assert host.wait() == 0
    assert pid_at(host.url) is None


def test_a_dead_redis_comes_back_at_the_same_url_and_more_slowly_if_it_keeps_dying(tmp_path, caplog):
    with EmbeddedRedis(tmp_path) as embedded:
        call(embedded.url, "SET", "shot", "F7")
        for _ in range(2):
            old = pid_at(embedded.url)
            os.kill(old, signal.SIGKILL)
            wait_until(lambda old=old: pid_at(embedded.url) not in (None, old), "Redis is back")
        wait_until(lambda: not call(embedded.url, "INFO")["loading"], "Redis has loaded")
        assert call(embedded.url, "GET", "shot") == "F7"
    first, second = caplog.messages
    assert first == "The embedded Redis stopped: it was ended by signal 9. Starting it again."
    assert second.endswith("Starting it again in 1 s.")


def test_with_no_redis_on_path_the_bundled_one_is_used_and_then_kept(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        patch.setenv("LC_ALL", "xx_NOWHERE.UTF-8")
        save_something(tmp_path)
    with EmbeddedRedis(tmp_path) as embedded:
        assert call(embedded.url, "INFO")["executable"] == redis_binary.bundled_path()
        assert call(embedded.url, "GET", "shot") == "F7"


def test_a_redis_that_is_too_old_is_passed_over(tmp_path, install, monkeypatch):
    install("Redis server v=6.2.14 sha=0")
    with EmbeddedRedis(tmp_path / "first") as embedded:
        assert call(embedded.url, "INFO")["executable"] == redis_binary.bundled_path()
    monkeypatch.setattr(redis_binary, "bundled_path", lambda: None)
    message = refusal(tmp_path / "second")
    assert "Too old: Redis 6.2.14" in message
    assert "--redis-url" in message


@pytest.mark.parametrize(("product", "version"), [("Valkey", [99, 0, 0]), ("Redis", [98, 0, 0])])
def test_data_from_another_or_a_newer_program_is_refused_untouched(tmp_path, product, version):
    save_something(tmp_path)
    note = tmp_path / "redis" / "made-by.json"
    true_note = note.read_text()
    note.write_text(json.dumps({"path": "/gone/redis-server", "product": product, "version": version}))
    assert f"were saved by {product} {version[0]}.0.0" in refusal(tmp_path)
    note.write_text(true_note)
    with EmbeddedRedis(tmp_path) as embedded:
        assert call(embedded.url, "GET", "shot") == "F7"


@pytest.mark.parametrize(
    ("reader", "maker", "reads"),
    [
        (("Redis", (7, 0, 1)), ("Redis", (7, 0, 15)), True),
        (("Redis", (7, 0, 15)), ("Redis", (7, 2, 0)), False),
        (("Redis", (8, 0, 0)), ("Valkey", (7, 2, 5)), False),
        (("Valkey", (9, 1, 2)), ("Redis", (7, 2, 4)), True),
        (("Valkey", (9, 1, 2)), ("Redis", (7, 4, 0)), False),
    ],
)
def test_which_program_reads_whose_files(reader, maker, reads):
    reader, maker = (redis_binary.RedisBinary("", *program) for program in (reader, maker))
    assert reader.reads_files_of(maker) is reads


def test_a_failure_to_start_gives_redis_own_reason_and_frees_the_folder(tmp_path):
    save_something(tmp_path)
    (log,) = (tmp_path / "redis" / "appendonlydir").glob("*.incr.aof")
    sound = log.read_bytes()
    log.write_bytes(b"*1\r\n$7\r\nrubbish\r\n" + sound)
    assert "could not start: Unknown command 'rubbish' reading the append only file" in refusal(tmp_path)
    log.write_bytes(sound)
    with EmbeddedRedis(tmp_path) as embedded:
        assert call(embedded.url, "GET", "shot") == "F7"


def test_a_program_that_fails_before_it_logs_is_quoted_too(tmp_path, install):
    install("Redis server v=7.2.0 sha=0", "echo 'libssl.so.3: cannot open shared object' >&2; exit 127")
    assert "could not start: libssl.so.3: cannot open shared object" in refusal(tmp_path / "data")


def test_windows_is_pointed_at_docker_and_redis_url(tmp_path):
    pretend = "import sys, platformdirs, subprocess; sys.platform = 'win32'; sys.modules['fcntl'] = None"
    script = pretend + HOST
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    last = result.stderr.splitlines()[-1]
    assert "StartupError" in last
    assert "docker compose up" in last
    assert "--redis-url" in last
