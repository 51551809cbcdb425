"""The one rule for what is an advert: the owner's latest mark, or else the label on the card, or else the reader.

Words that one of the first two has settled are flagged JUDGED, and the reader leaves their label alone.
"""

from collections.abc import Iterable
from typing import NamedTuple

from airgist.analysis.speech import samples_of, words_in
from airgist.core.text.spans import SampleSpan, WordSpan
from airgist.core.text.words import ADVERT, JUDGED, NEWS, PATTER, TRAFFIC, WEATHER, Transcript
from airgist.core.units import to_samples

KIND_FLAGS = {"advert": ADVERT, "patter": PATTER, "news": NEWS, "traffic": TRAFFIC, "weather": WEATHER, "talk": 0}
_LONGEST_PAUSE = to_samples(3)  # within one labelled span; what fills a longer one keeps its own label
_LONGEST_SPAN = to_samples(600)  # so that a reader of the card need look only so far back for one


class Mark(NamedTuple):
    """The owner has said that a span is an advert, or that it is not."""

    span: SampleSpan
    is_advert: bool


def advert_spans(stored: Iterable[SampleSpan], marks: Iterable[Mark]) -> list[SampleSpan]:
    """Return the card's adverts as the owner's marks, the oldest first, have changed them."""
    spans = list(stored)
    for marked, is_advert in marks:
        before = [SampleSpan(span.start, min(span.end, marked.start)) for span in spans]
        after = [SampleSpan(max(span.start, marked.end), span.end) for span in spans]
        spans = [span for span in before + after if span.start < span.end]
        if is_advert:
            spans.append(marked)
    return sorted(spans)


def flag(transcript: Transcript, span: WordSpan, added: int, removed: int = 0) -> None:
    for i in range(*span):
        transcript.flags[i] = transcript.flags[i] & ~removed | added


def flag_marks(transcript: Transcript, marks: Iterable[Mark]) -> None:
    """Settle the words that the owner has marked. What is no advert by their word is not hidden as patter either."""
    for mark in marks:
        flag(transcript, words_in(transcript, mark.span), JUDGED, removed=PATTER)


def flag_kind(transcript: Transcript, sentence: WordSpan, kind: str) -> None:
    """Give a sentence the reader's kind, unless that would overrule the owner or the card."""
    flags = transcript.flags[sentence.first]
    if not flags & (ADVERT | PATTER) and not (flags & JUDGED and KIND_FLAGS[kind] & (ADVERT | PATTER)):
        flag(transcript, sentence, KIND_FLAGS[kind])


def flagged_spans(transcript: Transcript, wanted: int, n_words: int) -> list[SampleSpan]:
    """Return where the runs of words with a flag were said, among the first `n_words`."""
    spans: list[SampleSpan] = []
    for i in (i for i in range(n_words) if transcript.flags[i] & wanted):
        word = samples_of(transcript, WordSpan(i, i + 1))
        goes_on = i and transcript.flags[i - 1] & wanted and transcript.pause_before(i) <= _LONGEST_PAUSE
        if goes_on and word.end - spans[-1].start <= _LONGEST_SPAN:
            spans[-1] = SampleSpan(spans[-1].start, word.end)
        else:
            spans.append(word)
    return spans
