"""What a run is to do."""

from dataclasses import dataclass, replace

from battleship_client.sdk.address import Address
from battleship_shared.game.rules import DEFAULT_RULE_SET


@dataclass(frozen=True)
class Plan:
    """Each field is the flag of the same name. Lengths of time are in seconds."""

    servers: tuple[Address, ...]
    games: int
    duration: float
    spectators: int = 0
    think: float = 0
    ramp: float = 0
    drop_rate: float = 0
    bot: str = "random"
    rules: str = DEFAULT_RULE_SET
    listed: bool = False
    stagger: bool = False
    processes: int = 1
    stall: float = 20
    heartbeat: float = 5
    max_p99: float | None = None
    min_load: float = 0.9
    max_errors: int | None = None
    min_shots_per_second: float | None = None
    fail_on_bottleneck: bool = False
    outages_planned: bool = False
    """Whether `--stall` was given."""

    @property
    def sockets(self) -> int:
        return 2 * self.games + self.spectators

    def shares(self) -> "list[Plan]":
        """One plan for each process. A game's sockets share a process, and so a clock and a tracker."""
        count = self.processes
        return [
            replace(
                self,
                games=self.games // count + (number < self.games % count),
                spectators=self.spectators // count + (number < self.spectators % count),
                processes=1,
            )
            for number in range(count)
        ]
