"""Chooses the passages of a summary from scored candidates."""

from array import array

from airgist.core.clock import SAMPLE_RATE, to_samples
from airgist.core.words import ADVERT, Transcript

WORDS_PER_MINUTE = 150  # stands in for the clock in text without times
_LONGEST_PAUSE = to_samples(2)  # music and silence earn no sentences


def best_first(scores: "list[float] | array[float]") -> list[int]:
    """Indices by falling score; of equals, the earlier."""
    return sorted(range(len(scores)), key=lambda i: (-scores[i], i))


def spoken_clock(transcript: Transcript) -> "array[int]":
    """Samples of talk, less adverts, before each word, and in all."""
    clock = array("q", [0])
    timed = transcript.is_timed()
    for i in range(len(transcript)):
        length = transcript.ends[i] - transcript.starts[i] + min(transcript.pause_before(i), _LONGEST_PAUSE)
        length = length if timed else 60 * SAMPLE_RATE // WORDS_PER_MINUTE
        clock.append(clock[-1] + (0 if transcript.flags[i] & ADVERT else length))
    return clock


def by_ratio(ranked: list[tuple[int, int]], n_words: float) -> list[tuple[int, int]]:
    """Take passages in order until they hold `n_words`."""
    chosen: list[tuple[int, int]] = []
    for span in ranked:
        if n_words <= 0:
            break
        if not _overlaps(span, chosen):
            chosen.append(span)
            n_words -= span[1] - span[0]
    return chosen


def by_quota(transcript: Transcript, ranked: list[tuple[int, int]], per_minute: float) -> list[tuple[int, int]]:
    """Share the talk into equal slots, `per_minute` to a minute, and take the best passage of each."""
    clock = spoken_clock(transcript)
    n_slots = max(1, int(clock[-1] / (60 * SAMPLE_RATE) * per_minute + 0.5))
    chosen: list[tuple[int, int]] = []
    filled = set()
    for span in ranked:
        slot = (clock[span[0]] + clock[span[1]]) * n_slots // (2 * clock[-1] + 1)
        if slot not in filled and not _overlaps(span, chosen):
            filled.add(slot)
            chosen.append(span)
    return chosen


def _overlaps(span: tuple[int, int], chosen: list[tuple[int, int]]) -> bool:
    return any(span[0] < stop and first < span[1] for first, stop in chosen)
