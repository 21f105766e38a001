import pytest

from tests.support.accounts import register
from tests.support.wire import Wire, match


@pytest.fixture
async def open_wire():
    """`await open_wire(server)` is a socket that has not said hello."""
    wires = []

    async def open_one(server, **options):
        wires.append(await Wire.open(server, **options))
        return wires[-1]

    yield open_one
    for wire in wires:
        wire.socket.transport.abort()
        await wire.socket.wait_closed()


@pytest.fixture
def guest(open_wire):
    """`await guest(server, **hello)` is a socket that has been welcomed."""

    async def welcome(server, **hello):
        return await (await open_wire(server)).hello(**hello)

    return welcome


@pytest.fixture
async def ada(guest, server):
    return await guest(server, name="Ada")


@pytest.fixture
async def bo(guest, other_server):
    """On another node than Ada."""
    return await guest(other_server, name="Bo")


@pytest.fixture
async def table(ada, bo):
    return await match(ada, bo)


@pytest.fixture
def member(guest):
    """`await member(server, **hello)` is the socket of a registered player."""

    async def welcome(server, **hello):
        wire = await guest(server, **hello)
        await register(wire)
        return wire

    return welcome
