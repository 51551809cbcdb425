"""Gives a day as its owner reads it, and keeps its content in the index so that it opens without a wait."""

import json
from collections.abc import Collection
from datetime import date

from airgist.core.text.spans import SampleSpan
from airgist_host.library.calendar import day_of, day_span, shown
from airgist_host.library.library import Library
from airgist_host.library.logs.notes import AdvertNote, CorrectionNote
from airgist_host.library.runs.passages import moment
from airgist_host.library.views.notices import damage_between, gaps_between, notices
from airgist_host.library.views.shapes import Before, DayContent, DayView, StripPart

_NOTABLE_UNCLEAR_MS = 60_000
_MOST_UNCLEAR_TOLD = 5
_CHANGE_REACH_MS = 2 * 3600_000  # the reels around a change are indexed again, which drops their days


def all_days(library: Library) -> list[date]:
    return sorted(
        {day_of(ms) for row in library.index.reels() for ms in (row.start_ms, max(row.start_ms, row.end_ms - 1))}
    )


def prepare_days(library: Library) -> None:
    """Work out each day that has changed, so that it opens without a wait."""
    kept = library.index.days_kept()
    for day in reversed(all_days(library)):
        if day_span(day) not in kept:
            _prepared(library, day)


def kept_content(library: Library, day: date) -> DayContent | None:
    """Return what the index holds of a day, which it drops when something of that day changes."""
    kept = library.index.day_view(*day_span(day))
    return None if kept is None else json.loads(kept)


def day_view(library: Library, day: date, stations: Collection[str] | None = None) -> DayView:
    """Return the day, of every station or of those named."""
    span = day_span(day)
    content = _prepared(library, day) if stations is None else _worked_out(library, day, stations)
    gaps = gaps_between(library, *span)
    told = notices(library, gaps) + damage_between(library, *span) + _unclear_notices(content["strip"], *span)
    return DayView(day=day.isoformat(), start_ms=span.start_ms, end_ms=span.end_ms, notices=told, gaps=gaps, **content)


def note_change(library: Library, note: CorrectionNote | AdvertNote) -> None:
    """Keep a correction or a mark, and carry it into the index and into its day. Only one may be made at a time."""
    from airgist_host.library.indexing import index_span  # it is slow to import

    run, span = note["run"], SampleSpan(note["start"], note["end"])
    times_ms = [moment(library, run, position)["utc_ms"] for position in span]
    days = {day_of(min(times_ms) - _CHANGE_REACH_MS), day_of(max(times_ms) + _CHANGE_REACH_MS)}
    reels = {day: library.index.reels_between(*day_span(day)) for day in days}
    n_notes, kept = len(library.notes()), {day: kept_content(library, day) for day in days}
    library.note(note)
    index_span(library, run, *span)
    for day, content in kept.items():
        is_only_change = (
            len(library.notes()) == n_notes + 1 and library.index.reels_between(*day_span(day)) == reels[day]
        )
        if content and is_only_change:
            _prepared(library, day, Before(content, run, span))


def _prepared(library: Library, day: date, before: Before | None = None) -> DayContent:
    if (content := kept_content(library, day)) is None:
        notes = library.notes()
        content = _worked_out(library, day, None, before)
        if library.notes() == notes:  # otherwise it is out of date already
            library.index.keep_day_view(*day_span(day), json.dumps(content))
    return content


def _worked_out(
    library: Library, day: date, stations: Collection[str] | None, before: Before | None = None
) -> DayContent:
    from airgist_host.library.views.day_content import day_content  # the analysis is slow to import

    return day_content(library, day, stations, before)


def _unclear_notices(strip: list[StripPart], start_ms: int, end_ms: int) -> list[str]:
    """Say how much of the day's speech is in neither the digest nor the search, unless it is very little."""
    parts = [part for part in strip if part["kind"] == "unclear"]
    total_ms = sum(min(end_ms, part["end_ms"]) - max(start_ms, part["utc_ms"]) for part in parts)
    if total_ms < _NOTABLE_UNCLEAR_MS:
        return []
    longest = sorted(parts, key=lambda part: part["utc_ms"] - part["end_ms"])[:_MOST_UNCLEAR_TOLD]
    longest.sort(key=lambda part: part["utc_ms"])
    times = ", ".join(dict.fromkeys(shown(part["utc_ms"], part["time_known"], "%H:%M") for part in longest))
    if len(parts) > len(longest):
        times += " and other times"
    return [
        f"{total_ms / 60_000:.0f} min of speech was unclear, at {times}. "
        "It was in another language or too poor to make out, so its words are left out."
    ]
