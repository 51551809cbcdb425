"""A day as its owner reads it: what may be missing, the digest, the strip of the hours, hits and adverts."""

import json
from datetime import date
from typing import Any

from airgist.analysis.daily import day_entries
from airgist.card.layout import REEL_SAMPLES, Place, origin_of
from airgist.card.words_log import RunText
from airgist.core.text.segments import SPOKEN_KINDS
from airgist.core.units import to_seconds
from airgist_host.library.calendar import day_of, day_span
from airgist_host.library.gaps import gaps_between, notices
from airgist_host.library.library import Library
from airgist_host.library.passages import Timing, moment, read_span

_STRIP_MS = 20_000  # the strip joins what is the same within this


def all_days(library: Library) -> list[date]:
    return sorted(
        {day_of(ms) for row in library.index.reels() for ms in (row.start_ms, max(row.start_ms, row.end_ms - 1))}
    )


def prepared(library: Library, day: date) -> str:
    """What is slow to work out of a day, as JSON. It is kept in the index until something of that day changes."""
    span = day_span(day)
    if (view := library.index.day_view(*span)) is None:
        view = json.dumps(_view(library, *span))
        library.index.keep_day_view(*span, view)
    return view


def day_view(library: Library, day: date) -> dict[str, Any]:
    span, view = day_span(day), json.loads(prepared(library, day))
    gaps = gaps_between(library, *span)
    return {
        "day": day.isoformat(),
        "start_ms": span[0],
        "end_ms": span[1],
        "notices": notices(library, gaps),
        "gaps": gaps,
    } | view


class _Clock:
    """`moment`, with each reel's timing read once."""

    def __init__(self, library: Library) -> None:
        self._library, self._timings = library, dict[tuple[str, int], Timing]()

    def __call__(self, run: str, position: int) -> dict[str, Any]:
        if (key := (run, position // REEL_SAMPLES)) not in self._timings:
            self._timings[key] = Timing(self._library, Place(run, position))
        if not (timing := self._timings[key]):
            return dict(moment(self._library, run, position))
        return dict(timing.moment(position))


def texts_of(library: Library, start_ms: int, end_ms: int) -> list[RunText]:
    """Whole reels, so they may reach a little beyond the span."""
    origins: dict[str, list[int]] = {}
    for row in library.index.reels_between(start_ms, end_ms):
        origins.setdefault(row.run, []).append(origin_of(row.name))
    return [read_span(library, run, min(some), max(some) + REEL_SAMPLES) for run, some in origins.items()]


def _view(library: Library, start_ms: int, end_ms: int) -> dict[str, Any]:
    clock, texts = _Clock(library), texts_of(library, start_ms, end_ms)

    def on_day(run: str, position: int) -> bool:
        return bool(start_ms <= clock(run, position)["utc_ms"] < end_ms)

    strip: list[dict[str, Any]] = []
    adverts: list[dict[str, Any]] = []
    for text in texts:
        for segment in text.segments:
            kind = "advert" if segment.advert else "speech" if segment.kind in SPOKEN_KINDS else segment.kind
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
