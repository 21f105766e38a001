from starlette.responses import PlainTextResponse
from starlette.routing import Route

from battleship_server.settings import Limits
from battleship_server.web import api
from tests.support.inner_node import inner_node, status_of


async def test_a_new_route_is_limited_without_saying_so(redis, monkeypatch):
    monkeypatch.setattr(api, "ROUTES", [*api.ROUTES, Route("/api/new", lambda _: PlainTextResponse("new"))])
    async with inner_node(redis, limits=Limits(max_requests_per_second=1)) as node:
        statuses = [await status_of(node, "/api/new", "192.0.2.1") for _ in range(20)]
        assert statuses[:10] == [200] * 10
        assert 429 in statuses
        for path, status in {"/metrics": 429, "/g/K7QM2XPD/qr.svg": 429, "/readyz": 200, "/": 200}.items():
            assert await status_of(node, path, "192.0.2.1") == status
        assert await status_of(node, "/api/new", "192.0.2.2") == 200
