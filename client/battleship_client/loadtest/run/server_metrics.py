"""Reading each server's `/metrics` during a run."""

import contextlib
import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator

from prometheus_client.parser import text_string_to_metric_families

from battleship_client.loadtest.report.series import pause_at
from battleship_client.loadtest.report.status import Json, RunStatus
from battleship_client.sdk import http
from battleship_client.sdk.address import Address
from battleship_client.sdk.errors import ConnectionFailed
from battleship_shared import Refusal

Reading = dict[str, float]
_CLOCK = "seconds"


@contextlib.contextmanager
def scraping(run: RunStatus) -> Iterator[None]:
    """A thread for each server, so that one which is frozen holds up nothing, not even the exit."""
    stop = threading.Event()
    for server in {server.url: server for server in run.plan.servers}.values():
        series = run.server_metrics[server.url] = []
        threading.Thread(target=_scrape, args=(server, series, stop), daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _scrape(server: Address, series: list[Json], stop: threading.Event) -> None:
    began = time.monotonic()
    before: Reading = {}
    while True:
        try:
            now = _read(http.metrics(server) or "")
        except (ConnectionFailed, Refusal):
            now = {}
        except ValueError:
            return
        else:
            if "battleship_sockets" not in now:
                return
        now[_CLOCK] = time.monotonic() - began
        # Once a server has answered, a point with no figures shows that it did not.
        if series or len(now) > 1:
            series.append(_point(before, now))
        before = now
        if stop.wait(2 * pause_at(now[_CLOCK])):
            return


def _read(text: str) -> Reading:
    """Each metric, summed over its labels."""
    reading: Reading = defaultdict(float)
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            reading[sample.name] += sample.value
    return {name: value for name, value in reading.items() if math.isfinite(value)}


def _point(before: Reading, now: Reading) -> Json:
    def gauge(name: str, scale: float = 1) -> float | None:
        return round(now[name] * scale, 2) if name in now else None

    def rate(name: str, per: str, scale: float = 1) -> float | None:
        if not {name, per} <= now.keys() & before.keys():
            return None
        rise, run = now[name] - before[name], now[per] - before[per]
        # A counter falls when its server restarts.
        return round(scale * rise / run, 2) if rise >= 0 and run > 0 else None

    def mean_ms(histogram: str) -> float | None:
        return rate(f"{histogram}_sum", f"{histogram}_count", 1000)

    return {
        "seconds": gauge(_CLOCK),
        "sockets": gauge("battleship_sockets"),
        "cpu_percent": rate("process_cpu_seconds_total", _CLOCK, 100),
        "memory_mb": gauge("process_resident_memory_bytes", 1e-6),
        "loop_lag_ms": mean_ms("battleship_event_loop_lag_seconds"),
        "commit_ms": mean_ms("battleship_commit_seconds"),
    }
