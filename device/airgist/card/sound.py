"""Decodes the card's audio: all of a segment or a span, or the parts that damage has left."""

import io
from collections.abc import Iterable
from typing import NamedTuple

import av
import numpy as np

from airgist.audio import Floats
from airgist.audio.decoding import mono_blocks
from airgist.card.layout import Card, Place
from airgist.card.logs import read_if_there
from airgist.card.ogg import intact_streams
from airgist.card.queue import Audio, events
from airgist.core.text.spans import SampleSpan

_BLOCK_S = 5
_MOST_PADDING = 400  # a decoder may give a frame's worth fewer samples than were coded


class Sound(NamedTuple):
    start: int
    samples: Floats

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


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
    return _unbroken(intact_sounds(audio, audio.start, audio.end), audio.start)


def read_audio(card: Card, run: str, span: SampleSpan) -> Floats:
    """Return the span's samples, stopping at the first gap or damage."""
    sounds = []
    for event in events(card, Place(run, span.start)):
        if not isinstance(event, Audio) or event.run != run or event.start >= span.end:
            break
        sounds += intact_sounds(event, *span)
    return _unbroken(sounds, span.start)


def with_silence(sounds: Iterable[Sound], span: SampleSpan) -> Floats:
    """Return the span's samples, with silence wherever no sound covers it."""
    samples = np.zeros(span.end - span.start, np.float32)
    for sound in sounds:
        start, end = max(span.start, sound.start), min(span.end, sound.end)
        if start < end:
            samples[start - span.start : end - span.start] = sound.samples[start - sound.start : end - sound.start]
    return samples


def _unbroken(sounds: list[Sound], start: int) -> Floats:
    end = start
    for sound in sounds:
        if sound.start == end:
            end = sound.end
    return with_silence(sounds, SampleSpan(start, end))


def _decoded(stream: bytes) -> Floats:
    try:
        with av.open(io.BytesIO(stream), "r", "ogg") as container:
            return np.concatenate([np.zeros(0, np.float32), *mono_blocks(container.decode(audio=0), _BLOCK_S)])
    except av.FFmpegError:
        return np.zeros(0, np.float32)
