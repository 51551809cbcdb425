"""Applies the owner's revisions to a run's words: spans recognised again, and then corrections, which beat them.

Each replaces the words whose middle is within it, since two recognitions agree on middles and not on edges.
"""

import re
from collections.abc import Iterator
from typing import TypeVar

from airgist.analysis.labels import Mark
from airgist.analysis.restoring import Changes
from airgist.analysis.spans import around, joined
from airgist.card.words_log import Revision, RunText, middle, unpack_words
from airgist.core.text.segments import SPEECH, SPOKEN_KINDS, Segment, tidy
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.library.logs.notes import AdvertNote, AgainNote, CorrectionNote, SpanNote
from airgist_host.library.store import Store

LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can hold one, but UTF-8 cannot
_SPEECH_MARGIN = to_samples(1)  # around a word that was found again, of what is then known to be speech
_WORD_MARGIN = to_samples(0.15)
_Note = TypeVar("_Note", bound=SpanNote)


def overlapping(notes: list[_Note], run: str, start: int, end: int) -> list[_Note]:
    return [note for note in notes if note["run"] == run and note["start"] < end and start < note["end"]]


def standing_again(library: Store, run: str, start: int, end: int) -> list[AgainNote]:
    """Return the owner's `again` notes that overlap the span and have not been undone, the oldest first."""
    standing: list[AgainNote] = []
    for note in library.notes():
        if note["type"] == "again":
            standing.append(note)
        elif note["type"] == "undo" and (undone := overlapping(standing, note["run"], note["start"], note["end"])):
            standing = [other for other in standing if other is not undone[-1]]
    return overlapping(standing, run, start, end)


def corrections(library: Store, run: str, start: int, end: int) -> list[Revision]:
    """Return the owner's corrections that overlap the span, the oldest first."""
    return [_correction(note) for note in overlapping(library.notes_of(CorrectionNote), run, start, end)]


def marks_on(library: Store, run: str, start: int, end: int) -> list[Mark]:
    """Return the owner's marks of what is and is not an advert that overlap the span, the oldest first."""
    notes = overlapping(library.notes_of(AdvertNote), run, start, end)
    return [Mark(SampleSpan(note["start"], note["end"]), note["advert"]) for note in notes]


def changes_to(library: Store, run: str, start: int, end: int) -> Changes:
    corrected = overlapping(library.notes_of(CorrectionNote), run, start, end)
    notes: list[SpanNote] = [*standing_again(library, run, start, end), *corrected]
    return Changes(marks_on(library, run, start, end), [SampleSpan(note["start"], note["end"]) for note in notes])


def apply_revisions(library: Store, text: RunText, start: int, end: int) -> None:
    """Change a run's text as the owner's notes on a span say."""
    again = [edit for note in standing_again(library, text.run, start, end) for edit in _edits_of(note)]
    text.edits = again + corrections(library, text.run, start, end)
    if found := [word for edit in again for word in edit.words]:
        text.segments = _with_speech(text.segments, around(found, _SPEECH_MARGIN))


def _correction(note: CorrectionNote) -> Revision:
    texts = LONE_SURROGATE.sub("\ufffd", note["text"]).split()
    start, length = note["start"], note["end"] - note["start"]
    words = [
        make_word(text, start + length * i // len(texts), start + length * (i + 1) // len(texts), 1.0)
        for i, text in enumerate(texts)
    ]
    return Revision(start, note["end"], words)


def _edits_of(note: AgainNote) -> Iterator[Revision]:
    """Yield a note's edits. A chunk with no `end` stands only for the stretches in which it has words."""
    for chunk in note["chunks"]:
        words = unpack_words(chunk)
        if "end" in chunk:
            yield Revision(chunk["start"], chunk["end"], words)
            continue
        for start, end in joined(around(words, _WORD_MARGIN), across=_SPEECH_MARGIN):
            within = [word for word in words if start <= middle(word) < end]
            yield Revision(max(start, note["start"]), min(end, note["end"]), within)


def _with_speech(segments: list[Segment], spans: list[SampleSpan]) -> list[Segment]:
    """Return the segments, with the spans labelled as clear speech."""
    labelled = []
    for segment in segments:
        kind, repeat, unclear, advert = segment.labels()
        at = segment.start
        if unclear or kind not in SPOKEN_KINDS:
            for span in (span for span in spans if span.start < segment.end and segment.start < span.end):
                start, end = max(at, span.start), min(segment.end, span.end)
                labelled.append(Segment(at, start, *segment.labels()))
                labelled.append(Segment(start, end, kind if unclear else SPEECH, repeat, False, advert))
                at = end
        labelled.append(Segment(at, segment.end, *segment.labels()))
    return tidy([segment for segment in labelled if segment.start < segment.end])
