"""Decides, once the recogniser has listened, whether what came through with music was spoken or sung."""

import numpy as np

from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.partition.partitioner import WITH_MUSIC, Labels
from airgist.core.text.segments import KINDS, MUSIC
from airgist.recognition.engine import Hypothesis

_MUSIC_WEIGHT = 1.5  # the partitioner gives talk over a bed under 0.1 for music alone
_NOTES_WEIGHT = 3.0  # Whisper's wish to write ♪ stays under 0.05 for talk over a bed, and seldom reaches 0.3 for song


def is_sung(hypothesis: Hypothesis, labels: Labels) -> bool:
    """`labels` start where the hypothesis's window does. It takes two witnesses: no single doubt is enough."""
    under_words = [labels.posteriors[w.start // FRAME_SAMPLES : w.end // FRAME_SAMPLES + 1] for w in hypothesis.words]
    if not sum(map(len, under_words)):
        return False
    posteriors = np.concatenate(under_words).mean(axis=0)
    if posteriors[WITH_MUSIC].sum() < 0.5:
        return False
    doubts = (
        _MUSIC_WEIGHT * float(posteriors[KINDS.index(MUSIC)]),
        _NOTES_WEIGHT * hypothesis.music,
        hypothesis.no_speech / 2,
        -hypothesis.mean_log_posterior / 2,
    )
    return sum(min(doubt, 0.8) for doubt in doubts) > 0.95
