"""What the library may lack: stretches that were not heard, and boxes that have not been pulled."""

import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from airgist.card.layout import REEL_SAMPLES, origin_of
from airgist.card.logs import read_records
from airgist.core.units import SAMPLE_RATE
from airgist_host.library.calendar import shown
from airgist_host.library.library import Library
from airgist_host.library.passages import moment

RECENT_MS = 7 * 86_400_000  # an empty search tells of the gaps in this
_STALE_MS = 26 * 3600_000
_NOTABLE_S = 60
_MOST_GAPS_TOLD = 5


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
        length = _length(gap["seconds"])
        told.append(f"Not heard for {length}, until {shown(gap['end_ms'], gap['time_known'])}: {gap['cause']}.")
    return told + [f"And {len(notable) - _MOST_GAPS_TOLD} earlier gaps."] * (len(notable) > _MOST_GAPS_TOLD)


def gaps_between(library: Library, start_ms: int, end_ms: int) -> list[dict[str, Any]]:
    near = {
        row.name
        for row in library.index.reels()
        if start_ms - 2 * 3600_000 <= row.start_ms <= end_ms or origin_of(row.name) == 0
    }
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


def _length(seconds: float | None) -> str:
    if seconds is None:
        return "an unknown time"
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{seconds / 60:.0f} min"
