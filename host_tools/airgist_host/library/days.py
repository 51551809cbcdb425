"""A day as its owner reads it: what may be missing, the digest, the strip of the hours, hits and adverts."""

import json
from collections.abc import Collection
from datetime import date
from typing import Any

from airgist.analysis.daily import day_entries
from airgist.card.layout import REEL_SAMPLES, Place, origin_of
from airgist.card.words_log import RunText
from airgist.core.text.segments import SPOKEN_KINDS, Segment
from airgist.core.text.words import Transcript
from airgist.core.units import to_seconds
from airgist_host.library.calendar import day_of, day_span, shown
from airgist_host.library.gaps import damage_between, gaps_between, notices
from airgist_host.library.library import Library
from airgist_host.library.passages import Timing, moment, read_span

_STRIP_MS = 20_000  # the strip joins what is the same within this
_NOTABLE_UNCLEAR_MS = 60_000
_MOST_UNCLEAR_TOLD = 5


def all_days(library: Library) -> list[date]:
    return sorted(
        {day_of(ms) for row in library.index.reels() for ms in (row.start_ms, max(row.start_ms, row.end_ms - 1))}
    )


def prepared(library: Library, day: date) -> str:
    """Return what is slow to work out of a day, as JSON. The index keeps it until something of that day changes."""
    span = day_span(day)
    if (view := library.index.day_view(*span)) is None:
        view = json.dumps(_view(library, *span))
        library.index.keep_day_view(*span, view)
    return view


def day_view(library: Library, day: date, stations: Collection[str] | None = None) -> dict[str, Any]:
    """Return the day, of every station or of those named."""
    span = day_span(day)
    view = json.loads(prepared(library, day)) if stations is None else _view(library, *span, stations)
    gaps = gaps_between(library, *span)
    return {
        "day": day.isoformat(),
        "start_ms": span[0],
        "end_ms": span[1],
        "notices": notices(library, gaps) + damage_between(library, *span) + _unclear_notices(view["strip"], *span),
        "gaps": gaps,
    } | view


def _unclear_notices(strip: list[dict[str, Any]], start_ms: int, end_ms: int) -> list[str]:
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


class _Clock:
    """Gives `moment`, with each reel's timing read once."""

    def __init__(self, library: Library) -> None:
        self._library, self._timings = library, dict[tuple[str, int], Timing]()

    def __call__(self, run: str, position: int) -> dict[str, Any]:
        timing = self._timing(run, position)
        return dict(timing.moment(position) if timing else moment(self._library, run, position))

    def station(self, run: str, position: int) -> str:
        timing = self._timing(run, position)
        return timing.station(position) if timing else str(self(run, position)["station"])

    def _timing(self, run: str, position: int) -> Timing:
        if (key := (run, position // REEL_SAMPLES)) not in self._timings:
            self._timings[key] = Timing(self._library, Place(run, position))
        return self._timings[key]


def texts_of(library: Library, start_ms: int, end_ms: int) -> list[RunText]:
    """Return the text of whole reels, which may reach a little beyond the span."""
    origins: dict[str, list[int]] = {}
    for row in library.index.reels_between(start_ms, end_ms):
        origins.setdefault(row.run, []).append(origin_of(row.name))
    return [read_span(library, run, min(some), max(some) + REEL_SAMPLES) for run, some in origins.items()]


def _keep_stations(text: RunText, clock: _Clock, stations: Collection[str]) -> None:
    """Take out of a run's text whatever other stations broadcast."""

    def is_wanted(position: int) -> bool:
        return clock.station(text.run, position) in stations

    words = text.transcript
    text.transcript = Transcript(words[i] for i, start in enumerate(words.starts) if is_wanted(start))
    text.segments = [segment for segment in text.segments if is_wanted(segment.start)]
    text.hits = [hit for hit in text.hits if is_wanted(hit["start"])]


def _strip_kind(segment: Segment) -> str:
    if segment.advert:
        return "advert"
    if segment.unclear:
        return "unclear"
    return "speech" if segment.kind in SPOKEN_KINDS else segment.kind


def _view(library: Library, start_ms: int, end_ms: int, stations: Collection[str] | None = None) -> dict[str, Any]:
    clock, texts = _Clock(library), texts_of(library, start_ms, end_ms)
    if stations is not None:
        for text in texts:
            _keep_stations(text, clock, stations)

    def on_day(run: str, position: int) -> bool:
        return bool(start_ms <= clock(run, position)["utc_ms"] < end_ms)

    strip: list[dict[str, Any]] = []
    adverts: list[dict[str, Any]] = []
    for text in texts:
        for segment in text.segments:
            kind = _strip_kind(segment)
            place = {"run": text.run, "start": segment.start, "end": segment.end}
            when = clock(text.run, segment.start)
            last_ms = when["utc_ms"] + round(1000 * to_seconds(segment.end - segment.start))
            if when["utc_ms"] >= end_ms or last_ms <= start_ms:
                continue
            if (
                strip
                and (strip[-1]["kind"], strip[-1]["run"]) == (kind, text.run)
                and when["utc_ms"] - strip[-1]["end_ms"] < _STRIP_MS
            ):
                strip[-1] |= {"end": segment.end, "end_ms": last_ms}
            else:
                strip.append(place | when | {"kind": kind, "end_ms": last_ms})
        adverts += [
            s | {"text": text.quote(s["start"], s["end"])}
            for s in strip
            if s["kind"] == "advert" and s["run"] == text.run
        ]
    hits = [
        hit | {"run": text.run} | clock(text.run, hit["start"])
        for text in texts
        for hit in text.hits
        if on_day(text.run, hit["start"])
    ]
    stories = day_entries([(text.run, text.transcript) for text in texts], on_day, clock)
    return {
        "stories": stories,
        "strip": strip,
        "hits": hits,
        "adverts": [advert for advert in adverts if advert["text"]],
    }
