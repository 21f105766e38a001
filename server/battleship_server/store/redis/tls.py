"""TLS to a Redis that is known only by the IP address that a cluster or a sentinel gave."""

import ssl
from collections.abc import Mapping
from typing import Any

from redis.asyncio.connection import SSLConnection


class TlsConnection(SSLConnection):
    """The certificate may be for that address, or for one of the names that the host trusts."""

    names: list[str]

    async def _connect(self) -> None:
        for _ in self.names[1:]:
            try:
                return await super()._connect()  # type: ignore[no-untyped-call, no-any-return]
            except ssl.SSLCertVerificationError:
                self.names.append(self.names.pop(0))
        return await super()._connect()  # type: ignore[no-untyped-call, no-any-return]

    def _connection_arguments(self) -> Mapping[str, Any]:
        return {**super()._connection_arguments(), "server_hostname": self.names[0]}
