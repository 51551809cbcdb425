"""A day as its owner reads it: what may be missing, the digest, the strip of the hours, hits and adverts."""

import json
import time
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from airgist.card.heard import RunText
from airgist.card.layout import REEL_SAMPLES, Place, origin_of
from airgist.card.logs import read_records
from airgist.core.clock import SAMPLE_RATE, to_seconds
from airgist.core.segments import SPOKEN_KINDS
from airgist.ranking.daily import day_entries
from airgist_host.library import Library
from airgist_host.library.calendar import day_of, day_span, shown
from airgist_host.library.passages import Timing, moment, read_span

RECENT_MS = 7 * 86_400_000  # an empty search tells of the gaps in this
_STALE_MS = 26 * 3600_000
_NOTABLE_S = 60
_MOST_GAPS_TOLD = 5
_STRIP_MS = 20_000  # the strip joins what is the same within this


def all_days(library: Library) -> list[date]:
    return sorted(
        {day_of(ms) for row in library.rows("SELECT start_ms, max(start_ms, end_ms - 1) FROM reels") for ms in row}
    )


def prepared(library: Library, day: date) -> str:
    """What is slow to work out of a day, as JSON. It is kept in the index until something of that day changes."""
    span = day_span(day)
    if rows := library.rows("SELECT view FROM days WHERE start_ms = ? AND end_ms = ?", *span):
        return str(rows[0][0])
    view = json.dumps(_view(library, *span))
    with library.db:
        library.db.execute("INSERT OR REPLACE INTO days VALUES (?, ?, ?)", (*span, view))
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


def notices(library: Library, gaps: list[dict[str, Any]]) -> list[str]:
    """What a reader must know first, so that a dead box never looks like a quiet news day."""
    told, now_ms = [], time.time_ns() // 10**6
    for pull in {pull["card"]: pull for pull in read_records(library.pulls_log, "pull")}.values():
        late = f", {(now_ms - pull['utc_ms']) / 86_400_000:.0f} days ago. Nothing since then is here" * (
            now_ms - pull["utc_ms"] > _STALE_MS
        )
        told.append(
            f"Last good pull: {shown(pull['utc_ms'])}{late}."
            + "".join(f" The box said: {fault}." for fault in pull["faults"])
        )
        if pull["heard_ms"] and pull["utc_ms"] - pull["heard_ms"] > 3600_000:
            told.append(f"That box's words end at {shown(pull['heard_ms'])}.")
    notable = [gap for gap in gaps if gap["seconds"] is None or gap["seconds"] >= _NOTABLE_S]
    for gap in notable[-_MOST_GAPS_TOLD:]:
        length = (
            "an unknown time"
            if gap["seconds"] is None
            else f"{gap['seconds'] / 3600:.1f} hours"
            if gap["seconds"] > 5400
            else f"{gap['seconds'] / 60:.0f} min"
        )
        told.append(f"Not heard for {length}, until {shown(gap['end_ms'], gap['time_known'])}: {gap['cause']}.")
    return told + [f"And {len(notable) - _MOST_GAPS_TOLD} earlier gaps."] * (len(notable) > _MOST_GAPS_TOLD)


def gaps_between(library: Library, start_ms: int, end_ms: int) -> list[dict[str, Any]]:
    query = "SELECT name, run FROM reels WHERE start_ms BETWEEN ? AND ? OR name LIKE '%-00000'"
    near = {name for name, _ in library.rows(query, start_ms - 2 * 3600_000, end_ms)}
    logged = {gap for log in library.root.glob("cards/*/gaps.log") for gap in _gaps_in(log, log.stat().st_size)}
    gaps: list[dict[str, Any]] = []
    for run, start, n_samples, cause in sorted(logged, key=lambda gap: (gap[0], -1 if gap[1] is None else gap[1])):
        if f"{run}-{(start or 0) // REEL_SAMPLES:05}" in near:
            when, length_ms = moment(library, run, start or 0), 1000 * (n_samples or 0) // SAMPLE_RATE
            first_ms = when["utc_ms"] - length_ms * (start is None)
            if first_ms < end_ms and start_ms <= first_ms + length_ms:
                if (
                    gaps
                    and gaps[-1]["cause"] == cause
                    and gaps[-1]["seconds"]
                    and abs(gaps[-1]["end_ms"] - first_ms) < 5000
                ):
                    first_ms, length_ms = gaps[-1]["start_ms"], length_ms + first_ms - gaps.pop()["start_ms"]
                span = {"start_ms": first_ms, "end_ms": first_ms + length_ms, "time_known": when["time_known"]}
                gaps.append(span | {"seconds": None if n_samples is None else length_ms / 1000, "cause": str(cause)})
    return gaps


@lru_cache(maxsize=8)
def _gaps_in(log: Path, _n_bytes: int) -> list[tuple[str, int | None, int | None, str]]:
    return [(r["run"], r["start"], r["samples"], r["cause"]) for r in read_records(log, "gap")]


class _Clock:
    """`moment`, with each reel's timing read once."""

    def __init__(self, library: Library) -> None:
        self._library, self._timings = library, dict[tuple[str, int], Timing]()

    def __call__(self, run: str, position: int) -> dict[str, Any]:
        if (key := (run, position // REEL_SAMPLES)) not in self._timings:
            self._timings[key] = Timing(self._library, Place(run, position))
        if not (timing := self._timings[key]):
            return moment(self._library, run, position)
        return timing.moment(position)


def texts_of(library: Library, start_ms: int, end_ms: int) -> list[RunText]:
    """Whole reels, so they may reach a little beyond the span."""
    query = "SELECT run, min(name), max(name) FROM reels WHERE start_ms BETWEEN ? AND ? AND end_ms >= ?"
    query += " GROUP BY run ORDER BY min(start_ms)"
    return [
        read_span(library, run, origin_of(first), origin_of(last) + REEL_SAMPLES)
        for run, first, last in library.rows(query, start_ms - 86_400_000, end_ms - 1, start_ms)
    ]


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
