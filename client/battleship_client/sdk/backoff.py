"""How long to wait before trying again."""

import random

FIRST_SECONDS = 0.1
LONGEST_SECONDS = 4.0
SHORT_BACKOFF_STEPS = 5

# Our own generator, so that a reconnect does not disturb a bot that seeded the global one.
_jitter = random.Random()


def backoff(failures: int) -> float:
    """Quick at first, as most faults are brief; jittered, so that clients do not all return at once."""
    return min(FIRST_SECONDS * 1.6 ** min(failures, 20), LONGEST_SECONDS) * _jitter.uniform(0.25, 1)


def short_backoff(failures: int) -> float:
    """At most about a second, for repeating a request: that costs a server far less than a new connection."""
    return backoff(min(failures, SHORT_BACKOFF_STEPS))
