"""Sets of spans of samples, each held as a sorted list in which none overlaps another."""

from bisect import bisect_right
from collections.abc import Iterable

from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import Word


def joined(spans: Iterable[SampleSpan], across: int = 0) -> list[SampleSpan]:
    """Join spans that are at most `across` samples apart."""
    whole: list[SampleSpan] = []
    for span in sorted(spans):
        if whole and span.start - whole[-1].end <= across:
            whole[-1] = SampleSpan(whole[-1].start, max(whole[-1].end, span.end))
        else:
            whole.append(span)
    return whole


def around(words: Iterable[Word], margin: int) -> list[SampleSpan]:
    """Return the stretches that are within a margin of any of the words."""
    return joined(SampleSpan(word.start - margin, word.end + margin) for word in words)


def span_meeting(spans: list[SampleSpan], word: Word) -> SampleSpan | None:
    """Return the first span that overlaps a word."""
    i = bisect_right(spans, word.start, key=lambda span: span.end)
    return spans[i] if i < len(spans) and spans[i].start <= word.end else None
