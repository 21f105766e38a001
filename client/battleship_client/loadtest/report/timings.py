"""Lengths of time, kept in constant space."""

import math
from bisect import bisect_left

from ddsketch import DDSketch

BOUNDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, math.inf)
"""The upper ends of the histogram's bars, in milliseconds."""
_MOST_STEPS = 16


class Timings:
    """It takes seconds and gives milliseconds. Percentiles are within 1%; the maximum is exact."""

    def __init__(self) -> None:
        self.longest = 0.0
        self.bars = [0.0] * len(BOUNDS)
        self._sketch = DDSketch(relative_accuracy=0.01)

    @property
    def count(self) -> int:
        return round(float(self._sketch.count))

    def add(self, seconds: float, weight: float = 1) -> None:
        milliseconds = seconds * 1000
        self._sketch.add(milliseconds, weight)
        self.bars[bisect_left(BOUNDS, milliseconds)] += weight
        if milliseconds > self.longest:
            self.longest = milliseconds

    def add_held_back(self, seconds: float, held: float, pace: float) -> None:
        """Add the shots that a game did not fire, one each `pace`, while it was `held` by a slow one.

        Without them a freeze would be one slow shot among thousands, and show in no percentile.
        """
        missing = int(held / pace) - 1
        steps = min(missing, _MOST_STEPS)
        for step in range(1, steps + 1):
            self.add(seconds - pace * missing * step / steps, missing / steps)

    def percentile(self, percent: float) -> float | None:
        count = self._sketch.count
        if not count:
            return None
        # By nearest rank: the sketch's own way rounds down, which would hide the worst of a few samples.
        rank = math.ceil(percent / 100 * count) - 1
        if rank >= count - 1:
            return self.longest
        return min(self._sketch.get_quantile_value((rank + 1e-6) / (count - 1)) or 0, self.longest)

    def merge(self, other: "Timings") -> None:
        self._sketch.merge(other._sketch)
        self.bars = [ours + theirs for ours, theirs in zip(self.bars, other.bars, strict=True)]
        self.longest = max(self.longest, other.longest)
