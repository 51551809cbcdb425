"""Says what the library may lack, so that a dead box never looks like a quiet news day."""

import re
import time
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from airgist_host.library.calendar import TimeSpan, day_span, shown
from airgist_host.library.library import Library
from airgist_host.library.rows import Stations
from airgist_host.library.upkeep.cursor import read_cursor
from airgist_host.library.upkeep.pulls_log import PullRecord, last_pulls
from airgist_host.library.views.gaps import gaps_between, unheard_parts
from airgist_host.library.views.shapes import Gap, StripPart

_HOUR_MS = 3600_000
_DAY_MS = 24 * _HOUR_MS
_RECENT_MS = 7 * _DAY_MS  # an empty search with no first day tells of this much
_MOST_HOURS_TOLD = 48  # an older pull's age is told in days
_MOST_MINUTES_TOLD = 90  # a longer gap is told in hours
_NOTABLE_S = 60  # a shorter gap, or less unclear speech, gets no notice
_NOTABLE_BACKLOG_MS = _HOUR_MS
_MOST_TOLD = 5  # of a station's gaps, of its unclear times, and of damage
_NAMING_REELS = 24  # a box is known by the stations of its latest reels


class Notice(NamedTuple):
    utc_ms: int  # of what it tells
    stations: tuple[str, ...]  # none if it concerns them all
    message: str
    is_warning: bool  # or else it is routine

    @property
    def text(self) -> str:
        names = ", ".join(filter(None, self.stations))
        return f"{names}: {self.message}" if names else self.message


def notices(
    library: Library, span: TimeSpan, gaps: list[Gap], strip: Sequence[StripPart] = (), stations: Stations = None
) -> list[Notice]:
    """Return the state of each box, and then what a span lacks, in order of time."""
    states = [notice for pull in last_pulls(library) for notice in _of_pull(library, pull)]
    if doubt := library.owner.doubt():
        states.append(Notice(0, (), doubt, is_warning=True))
    unheard = [part for gap in gaps for part in unheard_parts(gap, list(strip))]
    lacks = sorted([*_of_gaps(unheard), *_of_damage(library, span), *_of_unclear(strip, span)])
    return [
        notice
        for notice in states + lacks
        if stations is None or not notice.stations or any(name in stations for name in notice.stations)
    ]


def search_notices(library: Library, since: date | None, until: date | None) -> list[Notice]:
    """Return what a search that found nothing may have missed between its days, or else in its last week."""
    now_ms = time.time_ns() // 10**6
    end_ms = day_span(until).end_ms if until else now_ms
    span = TimeSpan(day_span(since).start_ms if since else min(now_ms, end_ms) - _RECENT_MS, end_ms)
    return notices(library, span, gaps_between(library, *span))


def _of_pull(library: Library, pull: PullRecord) -> Iterator[Notice]:
    latest_reels = sorted(read_cursor(library.root / "cards" / pull["card"]).reels)[-_NAMING_REELS:]
    stations, pulled_ms = _stations_of(library, latest_reels), pull["utc_ms"]
    age_ms = time.time_ns() // 10**6 - pulled_ms
    is_stale = age_ms > _DAY_MS
    message = f"Last good pull: {shown(pulled_ms)}{_age(age_ms)}."
    if is_stale:
        message += " Nothing since then is here."
    message += "".join(f" The box said: {fault}." for fault in pull["faults"])
    yield Notice(pulled_ms, stations, message, is_stale or bool(pull["faults"]))
    words_end_ms = pull["heard_ms"]
    if words_end_ms and pulled_ms - words_end_ms > _NOTABLE_BACKLOG_MS:
        yield Notice(words_end_ms, stations, f"That box's words end at {shown(words_end_ms)}.", is_warning=True)


def _of_gaps(gaps: list[Gap]) -> Iterator[Notice]:
    notable = [gap for gap in gaps if gap["seconds"] is None or gap["seconds"] >= _NOTABLE_S]
    for station in {gap["station"] for gap in notable}:
        own = [gap for gap in notable if gap["station"] == station]
        if earlier := own[:-_MOST_TOLD]:
            has_fault = not all(gap["is_planned"] for gap in earlier)
            yield Notice(earlier[0]["start_ms"], (station,), f"Earlier gaps: {len(earlier)}.", has_fault)
        for gap in own[-_MOST_TOLD:]:
            until = shown(gap["end_ms"], gap["time_known"])
            message = f"Not heard for {_length(gap['seconds'])}, until {until}: {gap['cause']}."
            yield Notice(gap["start_ms"], (station,), message, not gap["is_planned"])


def _of_damage(library: Library, span: TimeSpan) -> Iterator[Notice]:
    """Say what damage has taken from the reels of a span, and no pull has been able to repair."""
    rows = {row.name: row for row in library.index.reels_between(*span)}
    damaged = [(row, fault) for fault in library.index.faults() if (row := rows.get(_reel_of(fault)))]
    for row, fault in damaged[:_MOST_TOLD]:
        message = f"Damaged in the hour from {shown(row.start_ms, row.time_known)}: {fault}"
        yield Notice(row.start_ms, _stations_of(library, [row.name]), message, is_warning=True)
    if rest := damaged[_MOST_TOLD:]:
        stations = _stations_of(library, [row.name for row, _ in rest])
        yield Notice(span.end_ms, stations, "And more damage.", is_warning=True)


def _of_unclear(strip: Sequence[StripPart], span: TimeSpan) -> Iterator[Notice]:
    """Say how much of each station's speech is in neither the digest nor the search, unless it is very little."""
    unclear = [part for part in strip if part["kind"] == "unclear"]
    for station in {part["station"] for part in unclear}:
        parts = [part for part in unclear if part["station"] == station]
        seconds = sum(min(span.end_ms, part["end_ms"]) - max(span.start_ms, part["utc_ms"]) for part in parts) / 1000
        if seconds < _NOTABLE_S:
            continue
        longest = sorted(parts, key=lambda part: part["utc_ms"] - part["end_ms"])[:_MOST_TOLD]
        longest.sort(key=lambda part: part["utc_ms"])
        times = ", ".join(dict.fromkeys(shown(part["utc_ms"], part["time_known"], "%H:%M") for part in longest))
        if len(parts) > len(longest):
            times += " and other times"
        message = (
            f"{seconds / 60:.0f} min of speech was unclear, at {times}. "
            "It was in another language or too poor to make out, so its words are left out."
        )
        yield Notice(parts[0]["utc_ms"], (station,), message, is_warning=False)


def _stations_of(library: Library, reels: list[str]) -> tuple[str, ...]:
    return tuple(sorted({clock.station for reel in reels for clock in library.index.clocks(reel)}))


def _reel_of(fault: str) -> str:
    """Return the name in a fault that begins `reels/NAME/` or `reels/NAME:`."""
    _, name, *_ = re.split("[/:]", fault)
    return name


def _age(age_ms: int) -> str:
    hours = age_ms // _HOUR_MS
    if hours < 1:
        return ""
    if hours == 1:
        return ", an hour ago"
    return f", {hours} hours ago" if hours < _MOST_HOURS_TOLD else f", {age_ms // _DAY_MS} days ago"


def _length(seconds: float | None) -> str:
    if seconds is None:
        return "an unknown time"
    return f"{seconds / 3600:.1f} hours" if seconds > 60 * _MOST_MINUTES_TOLD else f"{seconds / 60:.0f} min"
