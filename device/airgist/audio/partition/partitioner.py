"""Tells speech from music and noise: a small network's posteriors, decoded by a streaming Viterbi."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Flags, Floats
from airgist.audio.frames import Frames
from airgist.audio.partition.network import STEP_FRAMES, Network
from airgist.audio.partition.viterbi import Viterbi
from airgist.core.text.segments import KINDS, MUSIC, NOISE, SPEECH, SPEECH_OVER_MUSIC, SPOKEN_KINDS

SPOKEN = np.array([kind in SPOKEN_KINDS for kind in KINDS])
WITH_MUSIC = [KINDS.index(MUSIC), KINDS.index(SPEECH_OVER_MUSIC)]

# In nats for each 160 ms step. Losing speech is the worst error and the recogniser looks again at what
# gets through, so doubt goes to speech. Chosen on simulated programmes other than those reported.
_SPEECH_BIAS = 1.0
_WORST_STEP = -6.0
_SWITCH_COST = 25.0
_LONGEST_LAG_STEPS = 60
_SURE = 0.7  # a posterior of speech
_SHORTEST_UTTERANCE_STEPS = 3


class Labels(NamedTuple):
    """Each array has a row for each frame."""

    kinds: NDArray[np.intp]  # indices into KINDS
    posteriors: Floats

    @property
    def spoken(self) -> Flags:
        return SPOKEN[self.kinds]

    @property
    def surely_spoken(self) -> Flags:
        return self.posteriors[:, SPOKEN].sum(axis=1) > _SURE

    @property
    def speech_mask(self) -> Flags:
        """Return the frames to recognise: speech, and utterances amid noise too short to pay for two switches."""
        sure = self.surely_spoken & (self.kinds == KINDS.index(NOISE))
        mask = self.spoken
        for first, stop in np.flatnonzero(np.diff(sure, prepend=False, append=False)).reshape(-1, 2):
            if stop - first >= _SHORTEST_UTTERANCE_STEPS * STEP_FRAMES:
                mask[first:stop] = True
        return mask

    def cut(self, first: int, stop: int | None = None) -> Self:
        return type(self)._make(column[first:stop] for column in self)

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


class Partitioner:
    """Labels come out in order, at most about 25 s behind their frames."""

    def __init__(self) -> None:
        self._network = Network()
        self._viterbi = Viterbi(len(KINDS), _SWITCH_COST, _LONGEST_LAG_STEPS)
        self._undecided: Floats = np.zeros((0, len(KINDS)), np.float32)

    def feed(self, frames: Frames) -> Labels:
        return self._decode(self._network.feed(frames), final=False)

    def flush(self) -> Labels:
        """Return the labels that are left. The last step may reach past the last frame."""
        return self._decode(self._network.flush(), final=True)

    def _decode(self, log_posteriors: Floats, final: bool) -> Labels:
        scores = np.maximum(log_posteriors, _WORST_STEP) + np.where(SPOKEN, _SPEECH_BIAS, 0.0)
        kinds = np.array(self._viterbi.feed(scores.tolist(), final), np.intp)
        posteriors, self._undecided = np.split(np.vstack([self._undecided, np.exp(log_posteriors)]), [len(kinds)])
        return Labels(np.repeat(kinds, STEP_FRAMES), np.repeat(posteriors, STEP_FRAMES, axis=0))


class AllSpeech(Partitioner):
    """Labels everything as speech, for when the owner says that it is."""

    def _decode(self, log_posteriors: Floats, final: bool) -> Labels:
        kinds = np.full(len(log_posteriors) * STEP_FRAMES, KINDS.index(SPEECH))
        return Labels(kinds, np.eye(len(KINDS), dtype=np.float32)[kinds])
