"""Gives a day as its owner reads it, and keeps its content in the index so that it opens without a wait."""

import json
import threading
from datetime import date, timedelta

from airgist.analysis.spans import joined
from airgist.card.layout import REEL_SAMPLES
from airgist.core.text.spans import SampleSpan
from airgist_host.library.calendar import TimeSpan, day_of, day_span
from airgist_host.library.library import Library
from airgist_host.library.logs.notes import AdvertNote, CorrectionNote, WithdrawalNote
from airgist_host.library.rows import ReelRow, Stations
from airgist_host.library.runs.passages import moment
from airgist_host.library.views.gaps import gaps_between
from airgist_host.library.views.notices import notices
from airgist_host.library.views.shapes import Before, DayContent, DayView, RunPart

_CHANGE_REACH_MS = 2 * 3600_000  # the reels around a change are indexed again, which drops their days
_MOST_DAYS_AMENDED = 2
_REACHES_MS = (7 * 86_400_000, 2**50)  # in which a neighbouring day is sought
_WORKING = threading.RLock()  # so that the page's threads never work out one day twice, or one that is being changed
_NAMES_SPREADING = threading.Event()


def all_days(library: Library) -> list[date]:
    return _days_of(library.index.reels())


def day_before(library: Library, day: date) -> date | None:
    """Return the nearest earlier day that has recordings. A year's reels are read only if the week before has none."""
    start_ms, _ = day_span(day)
    for reach_ms in _REACHES_MS:
        near = _days_of(library.index.reels_between(start_ms - reach_ms, start_ms))
        if earlier := [other for other in near if other < day]:
            return earlier[-1]
    return None


def day_after(library: Library, day: date) -> date | None:
    _, end_ms = day_span(day)
    for reach_ms in _REACHES_MS:
        near = _days_of(library.index.reels_between(end_ms, end_ms + reach_ms))
        if later := [other for other in near if other > day]:
            return later[0]
    return None


def latest_day(library: Library) -> date:
    """Return the last day that has recordings, or else today."""
    today = date.today()
    if day_after(library, today):  # a clock has run ahead
        return all_days(library)[-1]
    return day_before(library, today + timedelta(1)) or today


def _days_of(reels: list[ReelRow]) -> list[date]:
    return sorted({day_of(ms) for row in reels for ms in (row.start_ms, max(row.start_ms, row.end_ms - 1))})


def prepare_days(library: Library) -> None:
    """Work out each day that has changed, so that it opens without a wait."""
    kept = library.index.days_kept()
    for day in reversed(all_days(library)):
        if day_span(day) not in kept:
            _prepared(library, day)


def catch_up(library: Library) -> None:
    """Carry any new name of a voice to the other days, and then prepare every day that has changed."""
    from airgist_host.library.changes.voices import spread_names  # it is slow to import

    with _WORKING:
        _NAMES_SPREADING.set()
    try:
        spread_names(library)
    finally:
        with _WORKING:
            _NAMES_SPREADING.clear()
    prepare_days(library)


def kept_content(library: Library, day: date) -> DayContent | None:
    """Return what the index holds of a day, which it drops when something of that day changes."""
    kept = library.index.day_view(*day_span(day))
    return None if kept is None else json.loads(kept)


def day_view(
    library: Library,
    day: date,
    stations: Stations = None,
    within: TimeSpan | None = None,
    minutes: float | None = None,
) -> DayView:
    """Return the day, of every station or of those named, and whole or `within` some of its hours.

    `minutes` is how long its digest should take to read.
    """
    span = within or day_span(day)
    if within or minutes or (stations is not None and len(stations) != 1):
        from airgist_host.library.views.day_content import part_content  # the analysis is slow to import

        content = part_content(library, day, span, stations, minutes)
    else:
        content = _of_stations(_prepared(library, day), stations)
    gaps = [gap for gap in gaps_between(library, *span) if stations is None or gap["station"] in stations]
    told = notices(library, span, gaps, content["strip"], stations)
    return DayView(
        day=day.isoformat(),
        start_ms=span.start_ms,
        end_ms=span.end_ms,
        notices=[notice.text for notice in told],
        warnings=[notice.text for notice in told if notice.is_warning],
        gaps=gaps,
        stories=content["stories"],
        strip=content["strip"],
        hits=content["hits"],
        adverts=content["adverts"],
        transmissions=content["transmissions"],
    )


def without_audio(library: Library, day: date) -> list[RunPart]:
    """Return the hours of a day's runs of which the library has no audio at all."""
    reels = (library.card.reel_named(row.name) for row in library.index.reels_between(*day_span(day)))
    silent = (reel for reel in reels if not any(reel.path.glob("*.opus")))
    return [RunPart(run=reel.run, start=reel.origin, end=reel.origin + REEL_SAMPLES) for reel in silent]


def note_change(library: Library, *notes: CorrectionNote | AdvertNote | WithdrawalNote) -> None:
    """Keep corrections, marks or their withdrawals, and carry them into the index and into their days."""
    from airgist_host.library.indexing import index_span  # it is slow to import

    changed: dict[str, list[SampleSpan]] = {}
    for note in notes:
        changed.setdefault(note["run"], []).append(SampleSpan(note["start"], note["end"]))
    with _WORKING:
        # An amended day cannot be amended back, so after a withdrawal it is worked out afresh.
        days = set() if any(note["type"] == "withdrawal" for note in notes) else _days_to_amend(library, changed)
        reels = {day: library.index.reels_between(*day_span(day)) for day in days}
        n_notes, kept = len(library.notes()), {day: kept_content(library, day) for day in days}
        for note in notes:
            library.note(note)
        for run, spans in changed.items():
            for span in joined(spans, across=REEL_SAMPLES):
                index_span(library, run, *span)
        are_only_notes = len(library.notes()) == n_notes + len(notes)
        for day, content in kept.items():
            if content and are_only_notes and library.index.reels_between(*day_span(day)) == reels[day]:
                _prepared(library, day, Before(content, changed))


def _days_to_amend(library: Library, changed: dict[str, list[SampleSpan]]) -> set[date]:
    """Return the days that some changes drop from the index, unless they are too many to wait for."""
    times_ms = [moment(library, run, span.start)["utc_ms"] for run, spans in changed.items() for span in spans]
    days = {day_of(ms + reach_ms) for ms in times_ms for reach_ms in (-_CHANGE_REACH_MS, _CHANGE_REACH_MS)}
    return days if len(days) <= _MOST_DAYS_AMENDED else set()


def _prepared(library: Library, day: date, before: Before | None = None) -> DayContent:
    if content := kept_content(library, day):
        return content
    from airgist_host.library.views.day_content import day_content

    with _WORKING:
        if content := kept_content(library, day):  # another thread has just made it
            return content
        notes = library.notes()
        content = day_content(library, day, before)
        if library.notes() == notes and not _NAMES_SPREADING.is_set():  # or it may be out of date already
            library.index.keep_day_view(*day_span(day), json.dumps(content))
        return content


def _of_stations(content: DayContent, stations: Stations) -> DayContent:
    """Return a day's content as it is, or that of one station alone."""
    if stations is None:
        return content
    (station,) = stations
    strip = [part for part in content["strip"] if part["station"] == station]
    return DayContent(
        stories=content["station_stories"].get(station, content["stories"] if strip else []),
        strip=strip,
        hits=[hit for hit in content["hits"] if hit["station"] == station],
        adverts=[advert for advert in content["adverts"] if advert["station"] == station],
        station_stories={},
        transmissions=[each for each in content["transmissions"] if each["station"] == station],
    )
