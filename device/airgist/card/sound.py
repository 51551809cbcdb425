"""Decodes a segment of the card: all of it, or the parts that damage has left."""

import io
from typing import NamedTuple

import av
import numpy as np

from airgist.audio import Floats
from airgist.audio.decoding import mono_blocks
from airgist.card.logs import read_if_there
from airgist.card.ogg import intact_streams
from airgist.card.queue import Audio

_BLOCK_S = 5
_MOST_PADDING = 400  # a decoder may give a frame's worth fewer samples than were coded


class Sound(NamedTuple):
    start: int
    samples: Floats


def intact_sounds(audio: Audio, start: int, end: int) -> list[Sound]:
    """Return, in order, what can be decoded of the segment between two positions. A deleted file has nothing."""
    sounds = []
    for offset, stream in intact_streams(read_if_there(audio.path)):
        first, samples = audio.start + offset, _decoded(stream)
        if len(samples) and 0 < (n_short := audio.end - first - len(samples)) < _MOST_PADDING:
            samples = np.pad(samples, (0, n_short))
        samples = samples[max(0, start - first) : max(0, min(end, audio.end) - first)]
        if len(samples):
            sounds.append(Sound(max(start, first), samples))
    return sounds


def samples_of(audio: Audio) -> Floats:
    """Return the segment's samples, stopping at the first damage."""
    sounds = intact_sounds(audio, audio.start, audio.end)
    return sounds[0].samples if sounds and sounds[0].start == audio.start else np.zeros(0, np.float32)


def _decoded(stream: bytes) -> Floats:
    try:
        with av.open(io.BytesIO(stream), "r", "ogg") as container:
            return np.concatenate([np.zeros(0, np.float32), *mono_blocks(container.decode(audio=0), _BLOCK_S)])
    except av.FFmpegError:
        return np.zeros(0, np.float32)
