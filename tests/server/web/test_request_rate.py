import segno
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from battleship_server.settings import Limits
from battleship_server.web import api
from tests.support.inner_node import ask, inner_node, status_of
from tests.support.wire import eventually


async def test_a_new_route_is_limited_without_saying_so(redis, monkeypatch):
    monkeypatch.setattr(api, "ROUTES", [*api.ROUTES, Route("/api/new", lambda _: PlainTextResponse("new"))])
    async with inner_node(redis, limits=Limits(max_requests_per_second=1)) as node:
        statuses = [await status_of(node, "/api/new", "192.0.2.1") for _ in range(20)]
        assert statuses[:10] == [200] * 10
        assert 429 in statuses
        for path, status in {"/metrics": 429, "/g/K7QM2XPD/qr.svg": 429, "/readyz": 200, "/": 200}.items():
            assert await status_of(node, path, "192.0.2.1") == status
        assert await status_of(node, "/api/new", "192.0.2.2") == 200


async def test_requests_that_wait_for_the_cpu_are_bounded_and_cost_nothing_after_a_hang_up(
    redis, monkeypatch
):
    drawn, make_qr = [], segno.make_qr
    monkeypatch.setattr(
        segno, "make_qr", lambda link, **options: drawn.append(link) or make_qr(link, **options)
    )
    async with inner_node(redis, limits=Limits(max_connections_per_address=3)) as node:
        async with node.hub.cpu.slot():
            for _ in range(3):
                _, writer = await ask(node, "/g/K7QM2XPD/qr.svg", "192.0.2.1")
                writer.close()
            await eventually(lambda: node.hub.limiter.connections == 0)
            assert await status_of(node, "/healthz", "192.0.2.1") == 429
        assert await status_of(node, "/healthz", "192.0.2.2") == 200
        while await status_of(node, "/g/22222222/qr.svg", "192.0.2.1") == 429:
            pass
    assert drawn == ["http://x/g/22222222"]


async def test_a_stopping_node_starts_no_long_work(redis, table):
    await table.resign(table.first)
    async with inner_node(redis) as node:
        node.hub.services.node.stopping = True
        for path in (f"/api/games/{table.game}/review", f"/g/{table.game}/qr.svg"):
            assert await status_of(node, path) == 503
