"""The account of time: every second on the card is speech, music, noise, pending, or a gap with a cause."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from airgist.card import queue, words_log
from airgist.card.layout import Card, Place
from airgist.card.logs import read_if_there, read_typed
from airgist.card.ogg import playable_samples
from airgist.card.records import PassedGapRecord
from airgist.core.device.health import advice
from airgist.core.device.timeline import utc_at
from airgist.core.units import to_seconds


class Lost(NamedTuple):
    run: str
    start: int | None  # None for the time before the run
    n_samples: int | None  # None if no clock can tell
    cause: str


def lost(event: queue.Gap | queue.Break) -> Lost:
    if isinstance(event, queue.Break):
        return Lost(event.run, None, event.n_samples, event.cause)
    return Lost(event.run, event.start, event.end - event.start, event.cause)


def account(card: Card, ongoing: Lost | None = None) -> dict[str, Any]:
    """`ongoing` is a gap that the recorder is in, and has not yet logged."""
    last = words_log.latest(card)
    done = words_log.place_after(last)
    totals = dict.fromkeys((*words_log.TOTALS, "pending"), 0) | (last["totals"] if last else {})
    logged = (Lost(r["run"], r["start"], r["samples"], r["cause"]) for r in read_typed(card.gaps_log, PassedGapRecord))
    # A gap is logged just before the step that passes it, so after a power cut it can be there twice, or early.
    gaps = [gap for gap in dict.fromkeys(logged) if done and Place(gap.run, gap.start or 0) < done]
    for event in queue.events(card, done):
        if isinstance(event, queue.Audio):
            totals["pending"] += event.end - max(event.start, done.position if done and done.run == event.run else 0)
        elif not isinstance(event, queue.Stop):
            gaps.append(lost(event.after(done) if isinstance(event, queue.Gap) else event))
            totals["gap"] += gaps[-1].n_samples or 0
    for reel in card.reels()[-1:]:
        totals["pending"] += sum(playable_samples(read_if_there(path)) for path in reel.audio_files(".part").values())
    if ongoing and ongoing.n_samples:
        gaps.append(ongoing)
        totals["gap"] += ongoing.n_samples
    return {
        "seconds": {name: to_seconds(n) for name, n in totals.items()},
        "gaps": [_shown(card, g) for g in _joined(gaps)],
    }


def describe(report: dict[str, Any], local: Callable[[int], datetime]) -> list[str]:
    """A box's status, as lines for a person."""

    def length(seconds: float | None) -> str:
        return (
            "unknown"
            if seconds is None
            else f"{int(seconds // 3600)}:{int(seconds // 60 % 60):02}:{int(seconds % 60):02}"
        )

    lines = [f"{state}  {advice(state)}".strip() for state in report["faults"] or [report["health"]]]
    lines += [report["settings_mistake"]] if report["settings_mistake"] else []
    lines += ["", *(f"{name:<8}{length(seconds):>12}" for name, seconds in report["seconds"].items())]
    lines += ["", "The latest gaps ended at:"] if report["gaps"] else []
    for gap in report["gaps"][-10:]:
        ended = f"{local(gap['ended_utc_ms']):%Y-%m-%d %H:%M}" if gap["ended_utc_ms"] else "an unknown time"
        lines.append(f"{'' if gap['time_known'] else 'about '}{ended}  {length(gap['seconds']):>10}  {gap['cause']}")
    return lines


def _joined(gaps: list[Lost]) -> list[Lost]:
    joined: list[Lost] = []
    for gap in gaps:
        last = joined[-1] if joined else None
        if (
            last
            and (last.run, last.cause) == (gap.run, gap.cause)
            and last.start is not None
            and last.start + (last.n_samples or 0) == gap.start
        ):
            joined[-1] = last._replace(n_samples=(last.n_samples or 0) + (gap.n_samples or 0))
        else:
            joined.append(gap)
    return joined


def _shown(card: Card, gap: Lost) -> dict[str, Any]:
    end = 0 if gap.start is None else gap.start + (gap.n_samples or 0)
    anchors = card.reel_at(Place(gap.run, gap.start or 0)).anchors()
    utc_ms, known = utc_at(anchors, gap.run, end) if anchors else (None, False)
    seconds = None if gap.n_samples is None else to_seconds(gap.n_samples)
    return {
        "cause": gap.cause,
        "seconds": seconds,
        "run": gap.run,
        "start": gap.start,
        "ended_utc_ms": utc_ms,
        "time_known": known,
    }
