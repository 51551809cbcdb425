"""A window's segments: the partitioner's labels, corrected by where words were and were not heard."""

from itertools import pairwise

import numpy as np

from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.partition.partitioner import SPOKEN, WITH_MUSIC, Labels
from airgist.audio.repeats.index import Match
from airgist.core.text.segments import KINDS, MUSIC, NOISE, SHORTEST_NOISE, Segment
from airgist.core.text.words import Word
from airgist.core.units import to_samples

_WORD_MARGIN = to_samples(0.25)  # for the breath before a word and its dying away


def segments(start: int, end: int, labels: Labels, words: list[Word], matches: list[Match]) -> list[Segment]:
    kinds = labels.kinds.copy()

    def frames(first: int, last: int) -> slice:
        return slice((first - start) // FRAME_SAMPLES, -((start - last) // FRAME_SAMPLES))

    if words:
        spoken = labels.posteriors[frames(words[0].start, words[-1].end + 1)].sum(axis=0) * SPOKEN
        for word in words:
            under = kinds[frames(word.start, word.end)]
            if not SPOKEN[under].any():
                under[:] = np.flatnonzero(SPOKEN)[spoken[SPOKEN].argmax()]
    ends, starts = [start, *(w.end + _WORD_MARGIN for w in words)], [*(w.start - _WORD_MARGIN for w in words), end]
    for first, last in zip(ends, starts, strict=True):
        if last - first >= SHORTEST_NOISE or not words:
            wordless = frames(first, last)
            musical = labels.posteriors[wordless][:, WITH_MUSIC].sum(axis=1).mean() > 0.3
            kinds[wordless][SPOKEN[kinds[wordless]]] = KINDS.index(MUSIC if musical else NOISE)

    repeat = np.zeros(len(kinds), bool)
    for match in matches:
        repeat[frames(start + match.start, start + match.end)] = True
    edges = [0, *(1 + np.flatnonzero(np.diff(2 * kinds + repeat))).tolist(), len(kinds)]
    return [
        Segment(start + a * FRAME_SAMPLES, min(end, start + b * FRAME_SAMPLES), KINDS[kinds[a]], bool(repeat[a]))
        for a, b in pairwise(edges)
    ]


def last_break_in_music(labels: Labels) -> int | None:
    """The end, in samples, of the window's last two seconds that are surely talk or noise."""
    n_frames = SHORTEST_NOISE // FRAME_SAMPLES
    sure = np.cumsum(labels.posteriors[:, KINDS.index(MUSIC)] < 0.05)
    ends = np.flatnonzero(sure[n_frames:] - sure[:-n_frames] == n_frames)
    return int(ends[-1] + n_frames) * FRAME_SAMPLES if len(ends) else None
