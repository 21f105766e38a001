"""Lengths of time and moments, as people type them in an option."""

import re
from datetime import datetime, timedelta

from battleship_shared.errors import quoted

_UNITS = {
    name: size
    for size, names in {
        0.001: "ms",
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        604800: "w week weeks",
    }.items()
    for name in names.split()
}
_PART = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+) ?")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))? ?(am|pm)|(\d\d?):(\d\d)")


def parse_seconds(text: str) -> float:
    """Read `90s`, `45m`, `1h30m` or `7 days`. A number alone could mean any of these, so it is refused."""
    typed = " ".join(text.lower().split())
    parts = _PART.findall(typed)
    if not parts or _PART.sub("", typed) or any(unit not in _UNITS for _, unit in parts):
        raise ValueError(f"{quoted(text)} is not a length of time with its unit, such as 90s, 45m, 2h or 7d.")
    return sum(float(number) * _UNITS[unit] for number, unit in parts)


def parse_moment(text: str, now: datetime) -> datetime:
    """Read the next `19:30` or `7pm`, a date with a time, or a delay such as `10m`. Times are local."""
    typed = " ".join(text.lower().split())
    try:
        if clock := _CLOCK.fullmatch(typed):
            hour, minute = int(clock[1] or clock[4]), int(clock[2] or clock[5] or 0)
            if clock[3] and hour <= 12:
                hour = hour % 12 + 12 * (clock[3] == "pm")
            today = now.replace(hour=hour, minute=minute, second=0, microsecond=0)
            return today if today > now else today + timedelta(days=1)
        if ":" in typed:
            return datetime.fromisoformat(typed.upper())
        delay = parse_seconds(typed.removeprefix("in ").removeprefix("+"))
        return datetime.fromtimestamp(round(now.timestamp() + delay))
    except (ValueError, OverflowError, OSError):
        raise ValueError(f'{quoted(text)} is not a time such as 19:30, "2030-01-31 19:30" or 10m.') from None
