"""Decoded frames of any rate and layout, to blocks of mono samples."""

from collections.abc import Iterable, Iterator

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
    resampler, current = None, None
    for frame in frames:
        form = frame.sample_rate, frame.layout.nb_channels, frame.format.name
        if resampler is None or form != current:
            if resampler:
                yield from resampler.resample(None)
            resampler, current = av.AudioResampler("flt", frame.layout, SAMPLE_RATE, n_samples), form
        frame.pts = None
        yield from resampler.resample(frame)
    if resampler:
        yield from resampler.resample(None)
