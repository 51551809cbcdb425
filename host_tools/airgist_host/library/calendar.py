"""Local days and times. The library stores UTC."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from airgist.errors import AirgistError

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FORMS = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def local(utc_ms: int) -> datetime:
    return datetime.fromtimestamp(utc_ms / 1000)


def day_of(utc_ms: int) -> date:
    return local(utc_ms).date()


def day_span(day: date) -> tuple[int, int]:
    """23, 24 or 25 hours."""
    start, end = (round(1000 * datetime.combine(day + timedelta(n), time()).timestamp()) for n in (0, 1))
    return start, end


def shown(utc_ms: int, known: bool = True, form: str = "%a %d %b %Y %H:%M") -> str:
    return ("" if known else "about ") + local(utc_ms).strftime(form)


def parse_day(text: str) -> date:
    plain, today = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,]", " ", text.lower()).split()), date.today()
    if plain in ("today", "yesterday"):
        return today - timedelta(plain == "yesterday")
    if plain in _WEEKDAYS:
        return today - timedelta((today.weekday() - _WEEKDAYS.index(plain)) % 7)
    for form in _FORMS:
        with suppress(ValueError):
            if 1971 <= (day := datetime.strptime(plain, form).date()).year <= 2200:
                return day
    raise AirgistError(
        f"{text!r} is not a day, or could be two. Write it as 2027-01-31, 31 Jan 2027, yesterday or monday."
    )
