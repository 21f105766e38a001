"""What `/metrics` reports about this process."""

from prometheus_client import Counter, Gauge, Histogram

_QUICK = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5)

SOCKETS = Gauge("battleship_sockets", "Open websockets")
GAMES = Gauge("battleship_games", "Games and invites that this node holds")
SEEKS = Gauge("battleship_seeks", "Seeks that wait on this node")
TASKS = Gauge("battleship_tasks", "Tasks on the event loop")
REFUSALS = Counter("battleship_refusals", "Refused commands", ["code"])
COMMIT = Histogram("battleship_commit_seconds", "Time for Redis to store an entry", buckets=_QUICK)
LOOP_LAG = Histogram("battleship_event_loop_lag_seconds", "How late a timer fires", buckets=_QUICK)
QUEUE_WAIT = Histogram(
    "battleship_queue_wait_seconds", "Time from a seek to its game", buckets=(0.01, 0.1, 1, 5, 15, 60, 300)
)
