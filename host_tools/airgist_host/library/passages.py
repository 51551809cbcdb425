"""Reads any span of a run from the library's files, with its revisions applied and its times worked out."""

from typing import TypedDict

from airgist.card.layout import REEL_SAMPLES, Place
from airgist.card.logs import Record, read_records
from airgist.card.words_log import LONGEST_STEP, RunText
from airgist.core.device.timeline import Anchor, utc_at
from airgist_host.library.library import Library
from airgist_host.library.revisions import apply_revisions, overlapping


class Moment(TypedDict):
    utc_ms: int
    time_known: bool
    station: str


class Timing:
    """The times and stations of one reel."""

    def __init__(self, library: Library, place: Place) -> None:
        self._run = place.run
        self._own = library.index.clocks(library.card.reel_at(place).name)
        self._anchors = [Anchor(*clock[:6]) for clock in self._own]
        for opening in self._own[:1]:
            if estimate := library.index.estimate(opening.boot):
                for anchor in self._anchors:
                    anchor.utc_ms, anchor.trusted = estimate.utc_ms + anchor.uptime_ms, False
                return
            # The other trusted readings of its boot may be days away.
            others = library.index.trusted_clocks_near(opening.boot, opening.uptime_ms)
            others += filter(None, [library.index.last_trusted_clock(opening.boot)])
            self._anchors += [Anchor("", *clock[1:6]) for clock in others]

    def __bool__(self) -> bool:
        return bool(self._anchors)

    def moment(self, position: int) -> Moment:
        if not self:
            return Moment(utc_ms=0, time_known=False, station="")
        utc_ms, known = self.utc(position)
        return Moment(utc_ms=utc_ms, time_known=known, station=self.station(position))

    def utc(self, position: int) -> tuple[int, bool]:
        return utc_at(self._anchors, self._run, position)

    def station(self, position: int) -> str:
        return next((clock for clock in reversed(self._own) if clock.at <= position), self._own[0]).station


def moment(library: Library, run: str, position: int) -> Moment:
    timing = Timing(library, Place(run, position)) or Timing(library, Place(run, max(0, position - REEL_SAMPLES)))
    return timing.moment(position)


def read_span(library: Library, run: str, start: int, end: int) -> RunText:
    """Return the words that start within the span, with segments and stories that may reach beyond it."""
    first, last = max(0, start - LONGEST_STEP) // REEL_SAMPLES, (end - 1) // REEL_SAMPLES
    logs = (library.card.reel_at(Place(run, number * REEL_SAMPLES)).words_log for number in range(first, last + 1))
    return revised(
        library,
        run,
        [r for log in logs for r in read_records(log) if r["start"] < end and start < r["end"]],
        start,
        end,
    )


def revised(library: Library, run: str, records: list[Record], start: int, end: int) -> RunText:
    """Apply the owner's notes. Words recognised again replace the box's, and a correction beats both."""
    adverts = library.index.adverts(run, start - LONGEST_STEP, end)
    for label in overlapping(library.notes("advert"), run, start, end):
        pieces = (piece for a, b in adverts for piece in ((a, min(b, label["start"])), (max(a, label["end"]), b)))
        adverts = [(a, b) for a, b in pieces if a < b]
        if label["advert"]:
            adverts.append((label["start"], label["end"]))
    text = RunText(run, records, adverts)
    apply_revisions(library, text, start, end)
    if len(text.transcript) and not start <= text.transcript.starts[0] <= text.transcript.starts[-1] < end:
        text.transcript = text.words_between(start, end)
    return text
