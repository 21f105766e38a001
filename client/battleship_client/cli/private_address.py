"""The address of a server that this command started for itself."""

from dataclasses import dataclass
from pathlib import Path

from battleship_client import Address


@dataclass(frozen=True)
class PrivateAddress(Address):
    """Its port is new each time, so it is known by its folder, and is never suggested as a `--server`."""

    folder: Path = Path()

    @property
    def guests(self) -> Path:
        return self.folder / "guests"
