"""What a server checks about a Redis before it trusts games to it."""

import asyncio
import logging

from redis.exceptions import AuthenticationError, BusyLoadingError, ResponseError

from battleship_server.errors import StartupError
from battleship_server.store import keys
from battleship_server.store.redis.endpoint import FAILURES, Address, Endpoint, describe
from battleship_server.store.redis.topology import Topology
from battleship_shared.record.entries import FORMAT

log = logging.getLogger(__name__)

_OLDEST_VERSION = 7


async def inspect(endpoint: Endpoint) -> Topology:
    """Refuse a Redis that cannot serve, and warn of one that could lose games."""
    try:
        info = await _loaded_info(endpoint)
        if int(info["redis_version"].split(".")[0]) < _OLDEST_VERSION:
            raise StartupError(
                f"Redis at {endpoint.address} is version {info['redis_version']}: "
                f"Battleship needs Redis or Valkey {_OLDEST_VERSION} or later."
            )
        topology = Topology(endpoint, clustered=info.get("cluster_enabled") == "1")
        if topology.clustered:
            await topology.refresh()
        await _check_format(endpoint, topology.primary_of(keys.FORMAT))
    except AuthenticationError:
        raise StartupError(
            f"Redis at {endpoint.address} wants a valid password: write the URL as redis://:PASSWORD@HOST:PORT."
        ) from None
    except FAILURES as fault:
        raise StartupError(f"Cannot use Redis at {endpoint.address}: {describe(fault)}.") from None
    for primary in sorted(topology.primaries):
        for risk in await _risks(endpoint, primary):
            log.warning("Redis at %s %s.", primary, risk)
    return topology


async def _loaded_info(endpoint: Endpoint) -> dict[str, str]:
    while True:
        try:
            info = await _info(endpoint, endpoint.address)
            if info.get("loading") != "1":
                return info
        except BusyLoadingError:
            pass
        log.info("Waiting for Redis to load its data")
        await asyncio.sleep(1)


async def _info(endpoint: Endpoint, address: Address) -> dict[str, str]:
    lines = (await endpoint.ask(address, "INFO")).decode(errors="replace").splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


async def _check_format(endpoint: Endpoint, address: Address) -> None:
    stored = await endpoint.ask(address, "GET", keys.FORMAT)
    if stored is None:
        await endpoint.ask(address, "SET", keys.FORMAT, str(FORMAT), "NX")
    elif stored not in [str(known).encode() for known in range(1, FORMAT + 1)]:
        raise StartupError(
            f"The data in Redis is in format {stored.decode(errors='replace')!r}, and this server reads "
            f"formats up to {FORMAT}. Upgrade the server, or give it another Redis. Nothing was changed."
        )


async def _risks(endpoint: Endpoint, address: Address) -> list[str]:
    try:
        info = await _info(endpoint, address)
    except FAILURES as fault:
        return [f"does not answer ({describe(fault)}), so its games cannot be played"]
    risks = []
    if info.get("maxmemory_policy", "noeviction") != "noeviction":
        risks.append("may evict games when its memory is full: set `maxmemory-policy noeviction`")
    if info.get("aof_enabled") != "1":
        return [*risks, "could lose games if it restarts: set `appendonly yes` and `appendfsync always`"]
    try:
        _, fsync = await endpoint.ask(address, "CONFIG", "GET", "appendfsync")
    except (ResponseError, ValueError):
        return [
            *risks,
            "does not say how often it saves: it could lose shots unless `appendfsync` is `always`",
        ]
    if fsync != b"always":
        risks.append("could lose the last shots in a power cut: set `appendfsync always`")
    return risks
