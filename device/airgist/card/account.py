"""The account of time: every second on the card is speech, music, noise, pending, or a gap with a cause."""

from typing import NamedTuple, TypedDict

from airgist.card import queue, words_log
from airgist.card.capture_log import read_anchors
from airgist.card.layout import Card, Place
from airgist.card.logs import damage_in, read_if_there, read_typed
from airgist.card.ogg import playable_samples
from airgist.card.records import PassedGapRecord
from airgist.card.totals import UNCLEAR
from airgist.core.device.timeline import utc_at
from airgist.core.units import to_seconds

_UNLISTED = "gaps whose times and causes were lost to damage"


class Lost(NamedTuple):
    run: str
    start: int | None  # None for the time before the run
    n_samples: int | None  # None if no clock can tell
    cause: str

    def holds(self, place: Place) -> bool:
        if self.run != place.run or self.start is None:
            return False
        return self.start <= place.position < self.start + (self.n_samples or 0)

    def continues(self, before: "Lost") -> bool:
        if (self.run, self.cause) != (before.run, before.cause) or before.start is None:
            return False
        return self.start == before.start + (before.n_samples or 0)


class ShownGap(TypedDict):
    cause: str
    seconds: float | None
    run: str
    start: int | None
    ended_utc_ms: int | None
    time_known: bool


class Account(TypedDict):
    seconds: dict[str, float]
    unclear_s: float  # a part of the speech
    gaps: list[ShownGap]


def log_gap(card: Card, gap: Lost) -> None:
    record = PassedGapRecord(type="gap", run=gap.run, start=gap.start, samples=gap.n_samples, cause=gap.cause)
    card.append(card.gaps_log, record)


def logged_gaps(card: Card) -> list[Lost]:
    """Return the gaps that the worker has passed, in order. One that a power cut made it log twice counts once."""
    gaps = (Lost(r["run"], r["start"], r["samples"], r["cause"]) for r in read_typed(card.gaps_log, PassedGapRecord))
    return sorted(dict.fromkeys(gaps), key=lambda gap: (gap.run, -1 if gap.start is None else gap.start))


def lost(event: queue.Gap | queue.Break) -> Lost:
    if isinstance(event, queue.Break):
        return Lost(event.run, None, event.n_samples, event.cause)
    return Lost(event.run, event.start, event.end - event.start, event.cause)


def account(card: Card, ongoing: Lost | None = None) -> Account:
    """Add up the card's time. `ongoing` is a gap that the recorder is in, and has not yet logged."""
    last = words_log.latest(card)
    done = words_log.place_after(last)
    counted = last.get("totals", {}) if last else {}
    totals = {name: counted.get(name, 0) for name in (*words_log.TOTALS, "pending")}
    # A gap is logged just before the step that passes it, so after a power cut it can be there early.
    gaps = [gap for gap in logged_gaps(card) if done and Place(gap.run, gap.start or 0) < done]
    if done and damage_in(card.gaps_log) and (n_unlisted := totals["gap"] - sum(g.n_samples or 0 for g in gaps)) > 0:
        gaps.insert(0, Lost(card.reels()[0].run, None, n_unlisted, _UNLISTED))
    for event in queue.events(card, done):
        if isinstance(event, queue.Audio):
            position = done.position if done and done.run == event.run else 0
            totals["pending"] += event.end - max(event.start, position)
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
        "unclear_s": to_seconds(counted.get(UNCLEAR, 0)),
        "gaps": [_shown(card, g) for g in _joined(gaps)],
    }


def _joined(gaps: list[Lost]) -> list[Lost]:
    joined: list[Lost] = []
    for gap in gaps:
        if joined and gap.continues(joined[-1]):
            joined[-1] = joined[-1]._replace(n_samples=(joined[-1].n_samples or 0) + (gap.n_samples or 0))
        else:
            joined.append(gap)
    return joined


def _shown(card: Card, gap: Lost) -> ShownGap:
    end = 0 if gap.start is None else gap.start + (gap.n_samples or 0)
    anchors = read_anchors(card.reel_at(Place(gap.run, gap.start or 0)))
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
