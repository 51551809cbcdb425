"""Reads any span of a run from the library's files, with its revisions applied and its times worked out."""

from typing import TypedDict

from airgist.card.layout import REEL_SAMPLES, Place
from airgist.card.logs import Record, read_records
from airgist.card.words_log import LONGEST_STEP, RunText, heard_again, replaced
from airgist.core.device.timeline import Anchor, utc_at
from airgist.core.text.segments import flag_adverts
from airgist.core.text.words import Word
from airgist.lexicon.words import make_word
from airgist_host.library.library import Library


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
        for opening in self._own[:1]:  # other trusted readings of its boot may be days away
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


def standing_again(library: Library, run: str, start: int, end: int) -> list[Record]:
    """Return the owner's `again` notes that overlap the span and have not been undone, the oldest first."""
    standing: list[Record] = []
    for note in library.notes():
        if note["type"] == "again":
            standing.append(note)
        elif note["type"] == "undo" and (undone := _overlapping(standing, note["run"], note["start"], note["end"])):
            standing = [other for other in standing if other is not undone[-1]]
    return _overlapping(standing, run, start, end)


def _overlapping(notes: list[Record], run: str, start: int, end: int) -> list[Record]:
    return [note for note in notes if note["run"] == run and note["start"] < end and start < note["end"]]


def revised(library: Library, run: str, records: list[Record], start: int, end: int) -> RunText:
    """Apply the owner's notes. Words recognised again replace the box's, and a correction beats both."""
    adverts = library.index.adverts(run, start - LONGEST_STEP, end)
    for label in _overlapping(library.notes("advert"), run, start, end):
        pieces = (piece for a, b in adverts for piece in ((a, min(b, label["start"])), (max(a, label["end"]), b)))
        adverts = [(a, b) for a, b in pieces if a < b]
        if label["advert"]:
            adverts.append((label["start"], label["end"]))
    text = RunText(run, records, adverts)
    corrections = _overlapping(library.notes("correction"), run, start, end)
    if changes := standing_again(library, run, start, end) + corrections:
        text.transcript = replaced(text.transcript, [(note["start"], note["end"], _words_of(note)) for note in changes])
        flag_adverts(text.transcript, text.segments)
    if len(text.transcript) and not start <= text.transcript.starts[0] <= text.transcript.starts[-1] < end:
        text.transcript = text.words_between(start, end)
    return text


def _words_of(note: Record) -> list[Word]:
    if note["type"] == "again":
        return heard_again(note)
    texts, start, length = note["text"].split(), note["start"], note["end"] - note["start"]
    return [
        make_word(t, start + length * i // len(texts), start + length * (i + 1) // len(texts), 1.0)
        for i, t in enumerate(texts)
    ]
