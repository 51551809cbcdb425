"""Makes a window's segments from the partitioner's labels and from what the recogniser found there."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.partition.partitioner import SPOKEN, WITH_MUSIC, Labels
from airgist.core.text.segments import KINDS, MUSIC, NOISE, SHORTEST_NOISE, Segment
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import Word
from airgist.core.units import to_samples

_WORD_MARGIN = to_samples(0.25)  # for the breath before a word and its dying away
_MUSICAL = 0.3  # the mean posterior of music, alone or under speech, above which a pause is music and not noise
_NO_MUSIC = 0.05  # and the posterior of music alone, below which there is surely none


class Findings(NamedTuple):
    words: list[Word]
    unclear: list[SampleSpan]  # speech that gave no words
    repeats: list[SampleSpan]


def segments(window: SampleSpan, labels: Labels, found: Findings) -> list[Segment]:
    """Return the window's segments.

    Whatever has words or an unclear voice is speech. Only a long stretch with neither stops being speech.
    """
    kinds = labels.kinds.copy()

    def frames(start: int, end: int) -> slice:
        return slice((start - window.start) // FRAME_SAMPLES, -((window.start - end) // FRAME_SAMPLES))

    def mask(spans: list[SampleSpan]) -> np.typing.NDArray[np.bool_]:
        marked = np.zeros(len(kinds), bool)
        for span in spans:
            marked[frames(*span)] = True
        return marked

    speech = sorted([*(SampleSpan(word.start, word.end) for word in found.words), *found.unclear])
    if speech:
        totals = labels.posteriors[frames(speech[0].start, speech[-1].end + 1)].sum(axis=0)
        likeliest = np.flatnonzero(SPOKEN)[totals[SPOKEN].argmax()]
        for span in speech:
            under = kinds[frames(*span)]
            if span in found.unclear or not SPOKEN[under].any():
                under[~SPOKEN[under]] = likeliest
    pause_starts = [window.start, *(span.end + _WORD_MARGIN for span in speech)]
    pause_ends = [*(span.start - _WORD_MARGIN for span in speech), window.end]
    for start, end in zip(pause_starts, pause_ends, strict=True):
        if end - start >= SHORTEST_NOISE or not speech:
            pause = frames(start, end)
            musical = labels.posteriors[pause][:, WITH_MUSIC].sum(axis=1).mean() > _MUSICAL
            kinds[pause][SPOKEN[kinds[pause]]] = KINDS.index(MUSIC if musical else NOISE)

    repeat, unclear = mask(found.repeats), mask(found.unclear)
    changes = np.diff(np.column_stack([kinds, repeat, unclear]), axis=0).any(axis=1)
    edges = [0, *(1 + np.flatnonzero(changes)).tolist(), len(kinds)]
    return [
        Segment(
            window.start + first * FRAME_SAMPLES,
            min(window.end, window.start + stop * FRAME_SAMPLES),
            KINDS[kinds[first]],
            repeat=bool(repeat[first]),
            unclear=bool(unclear[first]),
        )
        for first, stop in pairwise(edges)
    ]


def last_break_in_music(labels: Labels) -> int | None:
    """Return the end, in samples, of the window's last two seconds that are surely talk or noise."""
    n_frames = SHORTEST_NOISE // FRAME_SAMPLES
    sure = np.cumsum(labels.posteriors[:, KINDS.index(MUSIC)] < _NO_MUSIC)
    ends = np.flatnonzero(sure[n_frames:] - sure[:-n_frames] == n_frames)
    return int(ends[-1] + n_frames) * FRAME_SAMPLES if len(ends) else None
