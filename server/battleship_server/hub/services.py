"""What every part of the hub works with."""

from dataclasses import dataclass

from battleship_server.background import Background
from battleship_server.hub.node import Node
from battleship_server.settings import Settings
from battleship_server.store.store import Store


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    store: Store
    node: Node
    background: Background
