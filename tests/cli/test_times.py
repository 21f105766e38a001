from datetime import datetime

import pytest

from battleship_client.cli.times import parse_moment, parse_seconds

NOW = datetime(2030, 1, 31, 18, 0, 20)


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("90s", 90), ("45M", 2700), ("1h30m", 5400), (" 1.5 hours ", 5400), ("7 days", 604800)],
)
def test_a_length_of_time_is_read_with_its_units(typed, seconds):
    assert parse_seconds(typed) == seconds


@pytest.mark.parametrize("typed", ["", "60", "-5m", "1h30", "2 months", "infs", "1e9s"])
def test_a_doubtful_length_of_time_is_refused(typed):
    with pytest.raises(ValueError, match="such as 90s"):
        parse_seconds(typed)


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("19:30", "2030-01-31 19:30"),
        ("7:30 PM", "2030-01-31 19:30"),
        ("12am", "2030-02-01 00:00"),
        ("9:00", "2030-02-01 09:00"),
        ("2030-02-08 19:00", "2030-02-08 19:00"),
        ("2030-02-08t19:00z", "2030-02-08 19:00+00:00"),
        ("in 10m", "2030-01-31 18:10:20"),
    ],
)
def test_a_start_is_the_next_such_time_a_date_or_a_delay(typed, moment):
    assert parse_moment(typed, NOW) == datetime.fromisoformat(moment)


@pytest.mark.parametrize("typed", ["25:00", "2030-02-30 10:00", "2030-02-08", "friday", "999999999w"])
def test_a_doubtful_start_is_refused(typed):
    with pytest.raises(ValueError, match="such as 19:30"):
        parse_moment(typed, NOW)
