"""Holds a hypothesis against its audio, to catch loops, skipped speech and invented words."""

from itertools import pairwise

import numpy as np

from airgist.audio.pauses import STEP_SAMPLES, best_cut
from airgist.audio.windows import Window
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import bare
from airgist.core.units import to_samples
from airgist.recognition.engine import DecodedWord, Hypothesis

_SHORTEST_PART = to_samples(1.0)
_MOST_UNEXPLAINED = to_samples(1.5)  # of sound outside pauses that no word accounts for
_CUT_REACH = to_samples(3)  # back from where the words stopped, to find a real pause
_SHORTEST_WORD = to_samples(0.03)
_MOST_TIMELESS = 3  # words in a row with no audio of their own; one or two are just quick
_MOST_REPEATS = 3  # decoders lose count beyond this, so such a stretch is decoded again in pieces
_LONGEST_PHRASE = 8  # words
_INNER_PAUSE_STEPS = 20  # longer than the closure of any stop consonant
_NO_SPEECH = 0.6
_ONSET_S, _LETTER_S, _CAPITAL_S, _DIGIT_S = 0.25, 0.09, 0.25, 0.45  # of a slow reader


def is_invented(hypothesis: Hypothesis) -> bool:
    """Say whether the engine's doubt that anyone spoke, and its doubt of the words, add up to too much.

    On static, Whisper writes a word or two with log posteriors near -2.5. Speech 5 dB above noise
    stays above -1, with a no-speech probability under 0.3.
    """
    if not hypothesis.words:
        return hypothesis.no_speech > _NO_SPEECH
    return hypothesis.no_speech - hypothesis.mean_log_posterior / 2 > 1


def retry_cut(window: Window, hypothesis: Hypothesis, is_part: bool = False) -> int | None:
    """Return where to cut the window and decode its parts again, or None if nothing is wrong, or it is too short.

    A part of a window that has failed once is held to more.
    """
    if not (span := _span_for_cut(window, hypothesis, _MOST_UNEXPLAINED // 2 if is_part else _MOST_UNEXPLAINED)):
        return None
    earliest, latest = max(span.start, _SHORTEST_PART), min(span.end, len(window.samples) - _SHORTEST_PART)
    return best_cut(window.activity, earliest, latest) if earliest <= latest else None


def _span_for_cut(window: Window, hypothesis: Hypothesis, most_unexplained: int) -> SampleSpan | None:
    n_samples, words = len(window.samples), hypothesis.words
    if not hypothesis.complete or _timeless_runs(words):
        return SampleSpan(n_samples // 3, 2 * n_samples // 3)
    if repeated := _repeated_stretch(words):
        third = (repeated.end - repeated.start) // 3
        return SampleSpan(repeated.start + third, repeated.end - third)
    if not (hole := _unexplained(window, words, most_unexplained)):
        return None
    if not words:
        edge, reach = n_samples // 2, 0
    elif hole.start == 0:  # the words begin late
        edge, reach = hole.end, 0
    else:
        edge, reach = hole.start, _CUT_REACH
    edge = min(max(edge, _SHORTEST_PART), n_samples - _SHORTEST_PART)
    return SampleSpan(edge - reach - _SHORTEST_PART // 2, edge + _SHORTEST_PART // 2)


def has_looped(hypothesis: Hypothesis) -> bool:
    return not hypothesis.complete or _repeated_stretch(hypothesis.words) is not None


def grounded(window: Window, words: list[DecodedWord]) -> list[DecodedWord]:
    """Return the words that have audio behind them, with the pauses trimmed from their times."""
    timeless = {i for run in _timeless_runs(words) for i in run}
    return [_trimmed(window, word) for i, word in enumerate(words) if i not in timeless]


def longest_saying(text: str) -> int:
    """Return the most samples that a word takes. Digits, signs and acronyms are spelt out, and so take longer."""
    per_letter_s = _CAPITAL_S if text[1:].isupper() else _LETTER_S
    return to_samples(_ONSET_S + sum(_DIGIT_S if c.isdigit() or c in "%$£€" else per_letter_s for c in text))


def _trimmed(window: Window, word: DecodedWord) -> DecodedWord:
    """Narrow a word to its own sound. Alignment gives it whatever precedes it, so only its end is right."""
    longest_samples = longest_saying(word.text)
    first = max(word.start, word.end - 2 * longest_samples) // STEP_SAMPLES
    steps = first + np.flatnonzero(window.activity.active[first : word.end // STEP_SAMPLES])
    start, end = word.start, min(word.end, len(window.samples))
    if len(steps):
        # The span may also hold the tail of the word before, or a breath: keep its longest sound.
        sounds = np.split(steps, np.flatnonzero(np.diff(steps) > _INNER_PAUSE_STEPS) + 1)
        longest = max(map(len, sounds))
        kept = [sound for sound in sounds if 2 * len(sound) >= longest]
        start, end = int(kept[0][0]) * STEP_SAMPLES, min(end, int(kept[-1][-1] + 1) * STEP_SAMPLES)
    if end - start > longest_samples:
        start = (end - longest_samples // 2) // STEP_SAMPLES * STEP_SAMPLES
    return word._replace(start=min(start, end), end=end)


def _timeless_runs(words: list[DecodedWord]) -> list[range]:
    timed = [i for i, word in enumerate(words) if word.end - word.start >= _SHORTEST_WORD]
    return [range(a + 1, b) for a, b in pairwise([-1, *timed, len(words)]) if b - a - 1 >= _MOST_TIMELESS]


def _repeated_stretch(words: list[DecodedWord]) -> SampleSpan | None:
    """Return the samples over which one word or phrase comes again and again."""
    pieces = [(piece, word) for word in words for piece in bare(word.text).lower().split("-")]
    for period in range(1, _LONGEST_PHRASE + 1):
        run = 0
        for i in range(period, len(pieces) + 1):
            if i < len(pieces) and pieces[i][0] == pieces[i - period][0]:
                run += 1
            elif run >= period * _MOST_REPEATS:
                return SampleSpan(pieces[i - run - period][1].start, pieces[i - 1][1].end)
            else:
                run = 0
    return None


def _unexplained(window: Window, words: list[DecodedWord], most: int) -> SampleSpan | None:
    """Return the first stretch with much sound and no word."""
    sound = np.concatenate([[0], np.cumsum(window.activity.active)]) * STEP_SAMPLES
    starts = [0, *(word.start for word in words), len(window.samples)]
    for (start, end), needed in zip(pairwise(starts), [0, *(longest_saying(word.text) for word in words)], strict=True):
        if sound[end // STEP_SAMPLES] - sound[start // STEP_SAMPLES] - needed > most:
            return SampleSpan(min(start + needed // 2, end), end)
    return None
