"""What the library may lack: stretches that were not heard, and boxes that have not been pulled."""

import re
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from airgist.card.layout import REEL_SAMPLES, origin_of
from airgist.card.logs import read_typed
from airgist.card.records import PassedGapRecord
from airgist.core.units import SAMPLE_RATE
from airgist_host.library.calendar import shown
from airgist_host.library.library import Library
from airgist_host.library.runs.passages import moment
from airgist_host.library.upkeep.pulls_log import PullRecord, last_pulls

RECENT_MS = 7 * 86_400_000  # an empty search tells of the gaps in this
_STALE_MS = 26 * 3600_000
_NOTABLE_S = 60
_MOST_GAPS_TOLD = 5
_JOINED_MS = 5000  # gaps of one cause this close are shown as one


class Gap(TypedDict):
    start_ms: int
    end_ms: int
    time_known: bool
    seconds: float | None
    cause: str


class _Logged(NamedTuple):
    run: str
    start: int | None  # None for the time before the run
    n_samples: int | None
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
    starts = {row.name: row for row in library.index.reels_between(start_ms, end_ms)}
    told = [
        f"Damaged in the hour from {shown(row.start_ms, row.time_known)}: {fault}"
        for fault in library.index.faults()
        if (row := starts.get(re.split("[/:]", fault)[1]))
    ]
    return told if len(told) <= _MOST_GAPS_TOLD else [*told[:_MOST_GAPS_TOLD], "And more damage."]


def _of_pull(pull: PullRecord) -> list[str]:
    age_ms = time.time_ns() // 10**6 - pull["utc_ms"]
    late = f", {age_ms / 86_400_000:.0f} days ago. Nothing since then is here" if age_ms > _STALE_MS else ""
    faults = "".join(f" The box said: {fault}." for fault in pull["faults"])
    told = [f"Last good pull: {shown(pull['utc_ms'])}{late}.{faults}"]
    if pull["heard_ms"] and pull["utc_ms"] - pull["heard_ms"] > 3600_000:
        told.append(f"That box's words end at {shown(pull['heard_ms'])}.")
    return told


def gaps_between(library: Library, start_ms: int, end_ms: int) -> list[Gap]:
    near = {
        row.name
        for row in library.index.reels()
        if start_ms - 2 * 3600_000 <= row.start_ms <= end_ms or origin_of(row.name) == 0
    }
    logs = (folder / "gaps.log" for folder in library.card_folders())
    logged = {gap for log in logs if log.exists() for gap in _gaps_in(log, log.stat().st_mtime_ns, log.stat().st_size)}
    gaps: list[Gap] = []
    for run, start, n_samples, cause in sorted(
        logged, key=lambda gap: (gap.run, -1 if gap.start is None else gap.start)
    ):
        if f"{run}-{(start or 0) // REEL_SAMPLES:05}" not in near:
            continue
        when, length_ms = moment(library, run, start or 0), 1000 * (n_samples or 0) // SAMPLE_RATE
        first_ms = when["utc_ms"] - length_ms if start is None else when["utc_ms"]
        last_ms = first_ms + length_ms
        if first_ms < end_ms and start_ms <= last_ms:
            if gaps and _runs_into(gaps[-1], first_ms, cause):
                first_ms = gaps.pop()["start_ms"]
            seconds = None if n_samples is None else (last_ms - first_ms) / 1000
            gaps.append(
                Gap(start_ms=first_ms, end_ms=last_ms, time_known=when["time_known"], seconds=seconds, cause=cause)
            )
    return gaps


def _runs_into(gap: Gap, next_ms: int, next_cause: str) -> bool:
    return gap["cause"] == next_cause and bool(gap["seconds"]) and abs(gap["end_ms"] - next_ms) < _JOINED_MS


@lru_cache(maxsize=8)
def _gaps_in(log: Path, _changed_ns: int, _n_bytes: int) -> list[_Logged]:
    return [_Logged(r["run"], r["start"], r["samples"], str(r["cause"])) for r in read_typed(log, PassedGapRecord)]


def _length(seconds: float | None) -> str:
    if seconds is None:
        return "an unknown time"
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{seconds / 60:.0f} min"
