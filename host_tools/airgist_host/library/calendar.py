"""Reads and shows local days and times. The library stores UTC."""

import re
from bisect import bisect_left
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from airgist.errors import AirgistError

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FORMS = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_FIRST_YEAR, _LAST_YEAR = 1971, 2200  # every time zone can show these
_TIME = re.compile(r"([0-9]{1,2})(?:[:.]([0-9]{1,2}))?(?:[:.]([0-9]{1,2}))?(?:[:.][0-9]+)? ?(Z|[+-][0-9:]{2,5})?")


class TimeSpan(NamedTuple):
    start_ms: int
    end_ms: int


def local(utc_ms: int) -> datetime:
    return datetime.fromtimestamp(utc_ms / 1000)


def day_of(utc_ms: int) -> date:
    return local(utc_ms).date()


def day_span(day: date) -> TimeSpan:
    """Return a day's 23, 24 or 25 hours."""
    start, end = (round(1000 * datetime.combine(day + timedelta(n), time()).timestamp()) for n in (0, 1))
    return TimeSpan(start, end)


def spans_between(day: date, start: str, end: str) -> list[TimeSpan]:
    """Return the spans that two times of day can mean: two, the earlier first, where the clocks go back."""
    starts, ends = _instants(day, start), _instants(day, end)
    pairs = dict.fromkeys([TimeSpan(starts[0], ends[0]), TimeSpan(starts[-1], ends[-1])])
    if spans := [span for span in pairs if span.start_ms < span.end_ms]:
        return spans
    if starts[0] < ends[-1] and start != end:  # such as from 01:58 to the 01:02 that follows it
        return [TimeSpan(starts[0], ends[-1])]
    raise AirgistError("--to must be later in the day than --from.")


def _instants(day: date, text: str) -> list[int]:
    """Return when the clocks showed a time. One that they skipped is taken as the moment of the change."""
    wall = _wall_time(day, text)
    first_s, second_s = (round(wall.replace(fold=fold).timestamp()) for fold in (0, 1))
    if second_s < first_s:
        seconds = range(second_s, first_s + 1)
        return [1000 * seconds[bisect_left(seconds, wall, key=datetime.fromtimestamp)]]
    return sorted({1000 * first_s, 1000 * second_s})


def _wall_time(day: date, text: str) -> datetime:
    if parts := _TIME.fullmatch(text.strip().upper()):
        hour, minute, second = (int(number or 0) for number in parts.groups()[:3])
        if (hour, minute, second) == (24, 0, 0):
            day, hour = day + timedelta(1), 0
        with suppress(ValueError):
            return datetime.fromisoformat(f"{day}T{hour:02}:{minute:02}:{second:02}{parts[4] or ''}")
    raise AirgistError(f"{text!r} is not a time. Write it as 19:05, 19:05:30 or, with its zone, 19:05+01:00.")


def time_with_zone(utc_ms: int) -> str:
    """Return a time of day in the form that names one instant even where the clocks go back."""
    return local(utc_ms).astimezone().timetz().isoformat("seconds")


def shown(utc_ms: int, known: bool = True, form: str = "%a %d %b %Y %H:%M") -> str:
    return ("" if known else "about ") + local(utc_ms).strftime(form)


def parse_day(text: str) -> date:
    plain, today = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,]", " ", text.lower()).split()), date.today()
    if plain == "today":
        return today
    if plain == "yesterday":
        return today - timedelta(1)
    if plain in _WEEKDAYS:
        return today - timedelta((today.weekday() - _WEEKDAYS.index(plain)) % 7)
    for form in _FORMS:
        with suppress(ValueError):
            if _FIRST_YEAR <= (day := datetime.strptime(plain, form).date()).year <= _LAST_YEAR:
                return day
    raise AirgistError(
        f"{text!r} is not a day, or could be two. Write it as 2027-01-31, 31 Jan 2027, yesterday or monday."
    )
