import os

import redis

from tests.support.wire import eventually, metric


async def test_the_embedded_redis_has_a_cap_and_the_log_warns_well_before_it(guest, start_server):
    server = start_server("--max-memory-mb", 20)
    assert 0 < await eventually(lambda: metric(server, "battleship_redis_memory_ratio")) < 0.5
    assert "memory cap" not in server.output

    with redis.Redis(unix_socket_path=str((server.folder / "data/redis/redis.sock").resolve())) as embedded:
        while embedded.info("memory")["used_memory"] < 0.8 * 20 * 2**20:
            embedded.rpush("ballast", *[os.urandom(5000) for _ in range(20)])
    await eventually(lambda: "of its memory cap" in server.output)
    assert "Raise --max-memory-mb" in server.output
    await guest(server)
