import contextlib
import http.client
from urllib.parse import urljoin

import pytest


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/api/rules/", "/api/rules"),
        ("/healthz/", "/healthz"),
        ("/api/games/?cursor=1", "/api/games?cursor=1"),
    ],
)
def test_dropping_a_trailing_slash_keeps_the_scheme_and_prefix_of_a_proxy(server, path, target):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
    site = "https://example.org/battleship"
    assert (response.status, urljoin(site + path, response.headers["Location"])) == (307, site + target)
