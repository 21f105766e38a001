import pytest

from battleship_client.loadtest.report.timings import Timings


def test_percentiles_are_within_one_percent_and_survive_merging():
    halves, whole = (Timings(), Timings()), Timings()
    for milliseconds in range(1, 1001):
        halves[milliseconds % 2].add(milliseconds / 1000)
    for half in halves:
        whole.merge(half)
    assert [whole.percentile(each) for each in (50, 99, 100)] == pytest.approx([500, 990, 1000], rel=0.011)
    assert sum(whole.bars) == whole.count == 1000
