"""Hurrying the server's background jobs."""

from tests.support.wire import eventually


def log_key(game):
    return f"battleship:game:{{{game}}}"


async def _run_now(redis, queue, job):
    redis.call("ZADD", queue, 0, job)
    await eventually(lambda: redis.call("ZSCORE", queue, job) is None, timeout=60)


async def pack_now(redis, game):
    """Once the finish step has asked for it."""
    await eventually(lambda: redis.call("ZSCORE", "battleship:{index}:unfinished", game) is None)
    assert redis.call("ZSCORE", "battleship:{index}:pack", game) is not None
    await _run_now(redis, "battleship:{index}:pack", game)


async def run_erasures(redis, player):
    await _run_now(redis, "battleship:{index}:erase", player)
