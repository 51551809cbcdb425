"""Tells what the library may lack: gaps, damage, and boxes that have not been pulled."""

import re
import time
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from airgist.card.gaps import Lost, in_order, joined_gaps, read_gaps
from airgist.card.layout import Place
from airgist.core.units import SAMPLE_RATE, to_samples
from airgist_host.library.calendar import shown
from airgist_host.library.library import Library
from airgist_host.library.runs.passages import moment
from airgist_host.library.upkeep.pulls_log import PullRecord, last_pulls

RECENT_MS = 7 * 86_400_000  # an empty search tells of the gaps in this
_STALE_MS = 26 * 3600_000  # a daily pull, with two hours' grace
_NOTABLE_S = 60  # a shorter gap gets no notice
_NOTABLE_BACKLOG_MS = 3600_000
_MOST_GAPS_TOLD = _MOST_FAULTS_TOLD = 5
_GAP_REACH_MS = 3600_000  # a gap may start in a reel that ended this long before a span
_MOST_MINUTES_TOLD = 90  # a longer gap is told in hours
_JOINED = to_samples(5)  # gaps of one cause this close are shown as one


class Gap(TypedDict):
    start_ms: int
    end_ms: int
    time_known: bool
    seconds: float | None
    cause: str


def notices(library: Library, gaps: list[Gap]) -> list[str]:
    """Say what a reader must know first, so that a dead box never looks like a quiet news day."""
    told = [notice for pull in last_pulls(library) for notice in _of_pull(pull)]
    told += filter(None, [library.owner.doubt()])
    notable = [gap for gap in gaps if gap["seconds"] is None or gap["seconds"] >= _NOTABLE_S]
    for gap in notable[-_MOST_GAPS_TOLD:]:
        length = _length(gap["seconds"])
        told.append(f"Not heard for {length}, until {shown(gap['end_ms'], gap['time_known'])}: {gap['cause']}.")
    if len(notable) > _MOST_GAPS_TOLD:
        told.append(f"And {len(notable) - _MOST_GAPS_TOLD} earlier gaps.")
    return told


def damage_between(library: Library, start_ms: int, end_ms: int) -> list[str]:
    """Say what damage has taken from the reels of a span, and no pull has been able to repair."""
    rows = {row.name: row for row in library.index.reels_between(start_ms, end_ms)}
    told = [
        f"Damaged in the hour from {shown(row.start_ms, row.time_known)}: {fault}"
        for fault in library.index.faults()
        if (row := rows.get(_reel_of(fault)))
    ]
    return told if len(told) <= _MOST_FAULTS_TOLD else [*told[:_MOST_FAULTS_TOLD], "And more damage."]


def _reel_of(fault: str) -> str:
    """Return the name in a fault that begins `reels/NAME/` or `reels/NAME:`."""
    _, name, *_ = re.split("[/:]", fault)
    return name


def _of_pull(pull: PullRecord) -> list[str]:
    age_ms = time.time_ns() // 10**6 - pull["utc_ms"]
    late = f", {age_ms / 86_400_000:.0f} days ago. Nothing since then is here" if age_ms > _STALE_MS else ""
    faults = "".join(f" The box said: {fault}." for fault in pull["faults"])
    told = [f"Last good pull: {shown(pull['utc_ms'])}{late}.{faults}"]
    words_end_ms = pull["heard_ms"]
    if words_end_ms and pull["utc_ms"] - words_end_ms > _NOTABLE_BACKLOG_MS:
        told.append(f"That box's words end at {shown(words_end_ms)}.")
    return told


def gaps_between(library: Library, start_ms: int, end_ms: int) -> list[Gap]:
    near = {row.name for row in library.index.reels_between(start_ms - _GAP_REACH_MS, end_ms + 1)}
    logs = (folder / "gaps.log" for folder in library.card_folders())
    logged = (gap for log in logs if log.exists() for gap in _gaps_in(log, log.stat().st_mtime_ns, log.stat().st_size))

    def is_within(lost: Lost) -> bool:
        reel = library.card.reel_at(Place(lost.run, lost.start or 0)).name
        # The time before a run can reach back any number of days.
        if not (reel in near or (lost.start is None and library.index.reel(reel))):
            return False
        gap = _timed(library, lost)
        return gap["start_ms"] < end_ms and start_ms <= gap["end_ms"]

    return [_timed(library, lost) for lost in joined_gaps(in_order(filter(is_within, logged)), _JOINED)]


def _timed(library: Library, lost: Lost) -> Gap:
    when, length_ms = moment(library, lost.run, lost.start or 0), 1000 * (lost.n_samples or 0) // SAMPLE_RATE
    start_ms = when["utc_ms"] - length_ms if lost.start is None else when["utc_ms"]
    return Gap(
        start_ms=start_ms,
        end_ms=start_ms + length_ms,
        time_known=when["time_known"],
        seconds=None if lost.n_samples is None else length_ms / 1000,
        cause=str(lost.cause),
    )


@lru_cache(maxsize=8)
def _gaps_in(log: Path, _changed_ns: int, _n_bytes: int) -> list[Lost]:
    return read_gaps(log)


def _length(seconds: float | None) -> str:
    if seconds is None:
        return "an unknown time"
    return f"{seconds / 3600:.1f} hours" if seconds > 60 * _MOST_MINUTES_TOLD else f"{seconds / 60:.0f} min"
