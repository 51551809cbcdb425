"""Turns decoded frames of any rate and layout into blocks of samples at the one rate."""

import gc
from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.downmix import Downmix


def mono_blocks(frames: Iterable[av.AudioFrame], block_s: float) -> Iterator[Floats]:
    return map(Downmix(), channel_blocks(frames, block_s, round(block_s * SAMPLE_RATE / 4)))


def channel_blocks(frames: Iterable[av.AudioFrame], block_s: float, n_joined: int = 1 << 16) -> Iterator[Floats]:
    """Yield blocks of samples × channels, all finite. A live input joins fewer samples, so as not to wait for them."""
    for frame in _resampled(_joined(frames, n_joined), round(block_s * SAMPLE_RATE)):
        block = frame.to_ndarray().astype(np.float32, copy=False).reshape(frame.samples, -1)
        yield block if np.isfinite(block).all() else np.nan_to_num(block, posinf=0, neginf=0)


def _resampled(frames: Iterable[av.AudioFrame], n_samples: int) -> Iterator[av.AudioFrame]:
    """Give each stretch of one rate and layout a resampler of its own, since a stream can change part-way."""
    for _, run in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = None
        for frame in run:
            resampler = resampler or av.AudioResampler("flt", frame.layout, SAMPLE_RATE, n_samples)
            frame.pts = None
            yield from resampler.resample(frame)
        if resampler:
            yield from resampler.resample(None)
            del resampler
            gc.collect(1)  # its filter graph refers to itself, and holds megabytes that the collector does not count


def _joined(frames: Iterable[av.AudioFrame], n_samples: int) -> Iterator[av.AudioFrame]:
    """Join frames of one kind. A codec's are so short that resampling each costs as much as decoding it."""
    held = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        try:
            held.write(frame)
        except ValueError:  # it is of another rate, layout or format
            if joined := held.read():
                yield joined
            held = av.AudioFifo()
            held.write(frame)
        if held.samples >= n_samples and (joined := held.read()):
            yield joined
    if joined := held.read():
        yield joined
