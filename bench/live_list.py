"""What `/api/games` costs when many ask, beside `/healthz`. Needs Linux, two cores and redis-server."""

import asyncio
import http.client
import statistics

import rig
from bots import playing

_REQUESTS = 5000
_ROUNDS = 5


def ask(port: int, path: str) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    for _ in range(_REQUESTS):
        connection.request("GET", path)
        response = connection.getresponse()
        if not (response.read() and response.status == 200):
            raise RuntimeError(f"{path} answered {response.status}")


async def main() -> None:
    with rig.redis() as store, rig.server(store, "--turn-seconds", 3600) as node:
        _games = [await playing([node.port], 90, listed=True) for _ in range(40)]

        async def cost(path: str) -> float:
            before = node.cpu_seconds + store.cpu_seconds
            await asyncio.to_thread(ask, node.port, path)
            return (node.cpu_seconds + store.cpu_seconds - before) / _REQUESTS * 1e6

        rounds = [(await cost("/api/games"), await cost("/healthz")) for _ in range(_ROUNDS)]
    games, health = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(listing / check for listing, check in rounds)
    print(f"/api/games {games:.0f} us, /healthz {health:.0f} us (x{ratio:.2f})")


if __name__ == "__main__":
    rig.pin_driver()
    asyncio.run(main())
