"""Measures a window's level, and brings it to the one that recognisers expect."""

from typing import NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist.audio.pauses import STEP_SAMPLES
from airgist.audio.windows import Window

_TARGET_DBFS = -25.0  # typical of what Whisper was trained on; errors change little within 5 dB of it
_MOST_GAIN_DB = 50.0


class Level(NamedTuple):
    dbfs: float  # RMS outside the pauses
    clipped: float  # the share of samples pressed against the window's peak


def measure_level(window: Window) -> Level:
    samples = window.samples - window.samples.mean()
    active = np.repeat(window.activity.active, STEP_SAMPLES)[: len(samples)]
    loud = samples[: len(active)][active] if active.any() else samples
    magnitudes = np.abs(window.samples)
    # Against its own peak, not full scale: clipping often happens before a volume control.
    clipped = np.count_nonzero(magnitudes > 0.98 * magnitudes.max()) / len(samples)
    return Level(float(10 * np.log10(np.dot(loud, loud) / len(loud) + 1e-12)), clipped)


def normalised(samples: Floats, level: Level) -> Floats:
    gain = 10 ** (min(_TARGET_DBFS - level.dbfs, _MOST_GAIN_DB) / 20)
    return np.asarray((samples - samples.mean()) * np.float32(gain))
