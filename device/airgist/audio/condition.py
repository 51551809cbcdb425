"""Measures how a window of speech sounds, and brings it to the level that recognisers expect."""

from typing import NamedTuple

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.pauses import STEP_SAMPLES
from airgist.audio.windows import Window

_TARGET_DBFS = -25.0  # errors change little within 5 dB of it
_MOST_GAIN_DB = 50.0
_MOST_SNR_DB = 60.0
_FEMALE_HZ = 170  # few men speak higher, and few women lower
_LEAST_VOICED_FRAMES = 15
_NEAR_PEAK = 0.98
_TELEPHONE_EDGES_HZ = (150, 250, 3600, 3900)  # between the first two it fades in, and between the last two out


class Condition(NamedTuple):
    level_dbfs: float  # RMS outside the pauses
    clipped: float  # the share of samples pressed against the window's peak
    band: str  # "wide" or "telephone"
    snr_db: float  # against whatever fills the pauses, music included
    voice: str | None  # "female" or "male", a guess from pitch alone


def measure(window: Window, pitch_hz: Floats, telephone: bool) -> Condition:
    steps = np.pad(window.samples, (0, -len(window.samples) % STEP_SAMPLES)).reshape(-1, STEP_SAMPLES)
    steps = steps - window.samples.mean()
    power = np.einsum("ij,ij->i", steps, steps) / STEP_SAMPLES + 1e-12
    active = window.activity.active
    loud = float(power[active].mean() if active.any() else power.mean())
    quiet = float(np.median(power[~active]) if not active.all() else power.min())
    snr_db = 10 * np.log10(max(power.mean() - quiet, quiet / 10) / quiet)
    magnitudes = np.abs(window.samples)
    # Against its own peak, not full scale: clipping often happens before a volume control.
    clipped = np.count_nonzero(magnitudes > _NEAR_PEAK * magnitudes.max()) / len(magnitudes)
    voice = _voice(pitch_hz)
    band = "telephone" if telephone else "wide"
    return Condition(float(10 * np.log10(loud)), float(clipped), band, float(min(snr_db, _MOST_SNR_DB)), voice)


def _voice(pitch_hz: Floats) -> str | None:
    voiced = pitch_hz[pitch_hz > 0]
    if len(voiced) < _LEAST_VOICED_FRAMES:
        return None
    return "female" if np.median(voiced) > _FEMALE_HZ else "male"


def normalised(window: Window, condition: Condition) -> Window:
    gain = 10 ** (min(_TARGET_DBFS - condition.level_dbfs, _MOST_GAIN_DB) / 20)
    return window._replace(samples=(window.samples - window.samples.mean()) * np.float32(gain))


def within_telephone_band(samples: Floats) -> Floats:
    gains = np.interp(np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE), _TELEPHONE_EDGES_HZ, [0, 1, 1, 0])
    return np.fft.irfft(np.fft.rfft(samples) * gains, len(samples)).astype(np.float32)
