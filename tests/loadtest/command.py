"""Running `battleship loadtest` as a real process."""

import asyncio
import contextlib
import json
import sys

from tests.support.processes import clean_environment


@contextlib.asynccontextmanager
async def started(*words, before=()):
    process = await asyncio.create_subprocess_exec(
        *(*before, sys.executable, "-m", "battleship_client", "loadtest", *map(str, words)),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=clean_environment(),
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()


async def result(process):
    out, errors = await process.communicate()
    assert b"Traceback" not in errors, errors.decode()
    return process.returncode, out.decode(), errors.decode()


async def loadtest(*words, **options):
    async with started(*words, **options) as process:
        return await result(process)


async def progress_until(process, condition):
    while not condition(line := json.loads(await process.stderr.readline())):
        pass
    return line
