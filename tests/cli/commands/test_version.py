from importlib import metadata


async def test_the_command_tells_its_version(run):
    assert await run("--version") == f"battleship, version {metadata.version('battleship')}\n"
