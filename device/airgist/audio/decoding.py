"""Decoded frames of any rate and layout, to blocks of mono samples."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.downmix import Downmix


def mono_blocks(frames: Iterable[av.AudioFrame], block_s: float) -> Iterator[Floats]:
    downmix = Downmix()
    for frame in _resampled(frames, round(block_s * SAMPLE_RATE)):
        yield downmix(frame.to_ndarray().astype(np.float32, copy=False).reshape(frame.samples, -1))


def _resampled(frames: Iterable[av.AudioFrame], n_samples: int) -> Iterator[av.AudioFrame]:
    """Streams can change rate or channels part-way, and each stretch needs a resampler of its own."""
    for _, run in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.nb_channels, frame.format.name)):
        resampler = None
        for frame in _joined(run, n_samples // 4):
            resampler = resampler or av.AudioResampler("flt", frame.layout, SAMPLE_RATE, n_samples)
            yield from resampler.resample(frame)
        yield from resampler.resample(None) if resampler else ()


def _joined(frames: Iterable[av.AudioFrame], n_samples: int) -> Iterator[av.AudioFrame]:
    """A codec's frames are so short that resampling each costs as much as decoding it."""
    held = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        held.write(frame)
        if held.samples >= n_samples and (joined := held.read()):
            yield joined
    if joined := held.read():
        yield joined
