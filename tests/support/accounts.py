"""Registering on a server that other tests share."""

import secrets


def new_name():
    return f"P{secrets.randbelow(10**12)}"


async def register(wire, name=None):
    """Gives the recovery key."""
    await wire.send("register", name=name or new_name())
    return (await wire.until("registered"))["recovery_key"]
