"""Makes sound files with several tracks, holes and other oddities."""

import io
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import resample

_FRAME_S = 0.1


class Sound(NamedTuple):
    """One track. `samples` is one channel, or channels × samples."""

    samples: np.ndarray
    codec: str = "aac"
    rate: int = SAMPLE_RATE
    stamp: object = float  # from the seconds played before a packet, to its time
    language: str = "und"


def encoded(format_name, *sounds, **options):
    file = io.BytesIO()
    with av.open(file, "w", format_name, container_options=options) as container:
        streams = []
        for sound in sounds:
            layout = "mono" if sound.samples.ndim == 1 else "stereo"
            streams.append(container.add_stream(sound.codec, sound.rate, layout=layout))
            streams[-1].metadata["language"] = sound.language
        for stream, sound in zip(streams, sounds, strict=True):
            for packet in _packets(stream, sound):
                packet.pts = packet.dts = round(sound.stamp(packet.pts * packet.time_base) / packet.time_base)
                container.mux(packet)
    return file.getvalue()


def _packets(stream, sound):
    channels = np.array([resample(one, SAMPLE_RATE, sound.rate) for one in np.atleast_2d(sound.samples)])
    n_frame = round(_FRAME_S * sound.rate)
    for at in range(0, channels.shape[1], n_frame):
        frame = av.AudioFrame.from_ndarray(channels[:, at : at + n_frame].copy(), "fltp", stream.layout.name)
        frame.sample_rate, frame.pts, frame.time_base = sound.rate, at, Fraction(1, sound.rate)
        yield from stream.encode(frame)
    yield from stream.encode(None)


def jumping(at_s, by_s):
    """Return stamps that jump ahead."""
    return lambda played_s: played_s + by_s if played_s >= at_s else played_s


def side_by_side(left, right):
    n_samples = max(len(left), len(right))
    return np.array([np.pad(side, (0, n_samples - len(side))) for side in (left, right)], np.float32)
