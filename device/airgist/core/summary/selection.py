"""Chooses the passages of a summary from scored candidates."""

from array import array
from heapq import heapify, heappop, heappush

from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript
from airgist.core.units import SAMPLE_RATE, to_samples

WORDS_PER_MINUTE = 150  # stands in for the clock in text without times
_LONGEST_PAUSE = to_samples(2)  # music and silence earn no sentences
_HEAD_START = 0.25  # a short story gets its first passage before one five times as long gets its second
_MOST_OVER = 1.5  # a bulletin of short items may go over its quota so far, so that each item has a passage
_HALF_A_PASSAGE = 7.5  # words; it puts a long story's best before a short one's


def best_first(scores: list[float]) -> list[int]:
    """Return the indices by falling score; of equals, the earlier."""
    return sorted(range(len(scores)), key=lambda i: (-scores[i], i))


def in_turn(spans: list[WordSpan], scores: list[float]) -> list[float]:
    """Turn one story's scores into ones that compare across stories: minus the share of it that ranks higher."""
    n_words, taken, shares = sum(stop - first for first, stop in spans), 0, [0.0] * len(spans)
    for i in best_first(scores):
        shares[i] = -(taken + _HALF_A_PASSAGE) / n_words
        taken += spans[i].stop - spans[i].first
    return shares


def by_length(transcript: Transcript, ranked: list[WordSpan], n_words: float) -> list[WordSpan]:
    """Take passages in order until they hold `n_words`, fillers aside."""
    chosen, used = [], bytearray(len(transcript))
    for span in ranked:
        if n_words > 0 and _claim(used, span):
            chosen.append(span)
            n_words -= len(transcript.quote(*span).split())
    return chosen


def by_quota(
    transcript: Transcript, stories: list[list[WordSpan]], ranked: list[WordSpan], per_minute: float, together: int = 1
) -> list[WordSpan]:
    """Share the passages among the stories by their length, and spread each story's evenly over its talk.

    A story's talk is cut into stretches, each of which is long enough for `together` passages.
    """
    clock, lengths = _spoken_clock(transcript, stories)
    due = sum(lengths) / (60 * SAMPLE_RATE) * per_minute
    quotas = _apportion(lengths, max(1, int(due + 0.5), min(len(stories), int(_MOST_OVER * due + 0.5))))
    story_of = array("i", bytes(4 * len(transcript)))
    for number, spans in enumerate(stories):
        for i in range(spans[0].first, spans[-1].stop):
            story_of[i] = number
    chosen, used = [], bytearray(len(transcript))
    n_taken: dict[tuple[int, int], int] = {}
    for span in ranked:
        number = story_of[span.first]
        stretch = clock[(span.first + span.stop) // 2] * quotas[number] // (lengths[number] + 1) // together
        room = min(together, quotas[number] - stretch * together) - n_taken.get((number, stretch), 0)
        if room > 0 and _claim(used, span):
            n_taken[number, stretch] = n_taken.get((number, stretch), 0) + 1
            chosen.append(span)
    return chosen


def _spoken_clock(transcript: Transcript, stories: list[list[WordSpan]]) -> tuple["array[int]", list[int]]:
    """Return the samples of its story's talk before each word, and in each story."""
    clock, lengths = array("q", bytes(8 * len(transcript))), []
    for spans in stories:
        now = 0
        for first, stop in spans:
            for i in range(first, stop):
                clock[i] = now
                length = transcript.ends[i] - transcript.starts[i] + min(transcript.pause_before(i), _LONGEST_PAUSE)
                now += length if transcript.is_timed() else 60 * SAMPLE_RATE // WORDS_PER_MINUTE
        lengths.append(now)
    return clock, lengths


def _apportion(lengths: list[int], n_passages: int) -> list[int]:
    claims = [(-length / _HEAD_START, i) for i, length in enumerate(lengths)]
    heapify(claims)
    quotas = [0] * len(lengths)
    for _ in range(n_passages):
        i = heappop(claims)[1]
        quotas[i] += 1
        heappush(claims, (-lengths[i] / (quotas[i] + _HEAD_START), i))
    return quotas


def _claim(used: bytearray, span: WordSpan) -> bool:
    first, stop = span
    if any(used[first:stop]):
        return False
    used[first:stop] = b"\1" * (stop - first)
    return True
