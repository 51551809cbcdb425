"""Reads the spans of the day, such as "06:00-22:00", in which the box records."""

import re
from typing import NamedTuple

_TIME = r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?"
_SPAN = re.compile(rf"\s*{_TIME}\s*[-–]\s*{_TIME}\s*")
_DAY_MINUTES = 24 * 60
_NOON = 12


class TimeOfDay(NamedTuple):
    hour: int
    minute: int

    def minutes_after(self, other: "TimeOfDay") -> int:
        return (60 * (self.hour - other.hour) + self.minute - other.minute) % _DAY_MINUTES

    def __str__(self) -> str:
        return f"{self.hour:02}:{self.minute:02}"


class Hours(NamedTuple):
    start: TimeOfDay
    end: TimeOfDay
    is_end_padded: bool  # as in "05", which can only be the morning

    def holds(self, time: TimeOfDay) -> bool:
        """Say whether the time is in the span. One that ends when it starts is the whole day."""
        return time.minutes_after(self.start) < (self.end.minutes_after(self.start) or _DAY_MINUTES)


def parse_hours(span: str) -> Hours:
    """Read one span, or raise ValueError."""
    if not (parts := _SPAN.fullmatch(span)):
        raise ValueError(span)
    start_hour, start_minute, end_hour, end_minute = map(int, parts.groups("0"))
    return Hours(TimeOfDay(start_hour, start_minute), TimeOfDay(end_hour, end_minute), parts[3].startswith("0"))


def ambiguity(span: str) -> str | None:
    """Say how to write a span such as "9-5", which may end in the afternoon or the next morning."""
    start, end, is_end_padded = parse_hours(span)
    if start < end or is_end_padded or not 0 < start.hour <= _NOON:
        return None
    by_day = f"{start}-{end._replace(hour=end.hour % _NOON + _NOON)}"
    overnight = f'"{start}-{end}"' if str(end).startswith("0") else f'"{start}-24:00", "00:00-{end}"'
    return f'"{span}" can be read in two ways. Write "{by_day}", or to run overnight {overnight}'
