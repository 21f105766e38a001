import contextlib
import http.client
import sys

import psutil
import pytest

from tests.support.wire import eventually, invite

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It changes the limit of a running process.")


def limit_files(server, more):
    process = psutil.Process(server.process.pid)
    _, hard = process.rlimit(psutil.RLIMIT_NOFILE)
    process.rlimit(psutil.RLIMIT_NOFILE, (hard if more is None else process.num_fds() + more, hard))


def kill_redis(server):
    for child in psutil.Process(server.process.pid).children(recursive=True):
        if child.name().endswith("-server"):
            child.kill()


async def test_near_the_limit_newcomers_and_the_host_are_told_why_and_games_go_on(guest, start_server):
    server = start_server()
    table = await invite(await guest(server), await guest(server))
    limit_files(server, 40)
    with contextlib.ExitStack() as stack:
        answers = []
        for _ in range(60):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            stack.callback(connection.close)
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            answers.append((response.status, b"open files" in response.read()))
        assert set(answers) == {(200, False), (503, True)}
        assert server.output.count("ulimit -n") == 1
        await table.fire(table.first, "A1")
    await eventually(server.is_ready)


async def test_an_embedded_redis_that_cannot_start_for_want_of_files_names_that_cause(start_server):
    server = start_server()
    limit_files(server, -4)
    kill_redis(server)
    await eventually(lambda: "Too many open files" in server.output)
    assert "afresh" not in server.output
    limit_files(server, None)
    await eventually(server.is_ready)
