import os

import pytest

from tests.support.compose import HAPROXY, SERVICES, Stack, environment_of
from tests.support.wire import HITS, MISSES, Table, match, metric

needs_haproxy = pytest.mark.skipif(
    not HAPROXY and not os.environ.get("CI"), reason="install haproxy to run this"
)


def test_the_servers_trust_the_proxy_and_exempt_the_load_tester():
    settings = environment_of("server-1")
    for service, variable in [("proxy", "TRUSTED_PROXIES"), ("loadtest", "UNLIMITED_ADDRESSES")]:
        assert SERVICES[service]["networks"]["default"]["ipv4_address"] == settings[f"BATTLESHIP_{variable}"]
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]


@needs_haproxy
async def test_behind_the_proxy_a_game_goes_on_when_a_node_is_killed(guest, open_wire, start):
    stack = Stack(start)
    table = await match(await guest(stack.proxy), await guest(stack.proxy))
    assert [metric(node, "battleship_sockets") for node in stack.nodes] == [1, 1]
    assert await open_wire(stack.proxy, origin=stack.proxy.url)
    assert stack.proxy.get("/metrics")[0] == stack.proxy.get("/%6detrics")[0] == 404
    await table.fire(table.first, HITS[0])
    await table.fire(table.second, MISSES[0])

    stack.nodes[0].kill()
    resumed = await Table.of(*[await guest(stack.proxy, token=wire.token) for wire in table.everyone])
    assert (await resumed.play_out(start=1))["outcome"]["reason"] == "sunk"
    assert '"warning"' not in stack.nodes[1].output
