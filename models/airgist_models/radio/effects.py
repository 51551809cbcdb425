"""Simulates what studios, rooms and lines do to sound."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy import fft

from airgist.audio import SAMPLE_RATE, Array, Floats

_BINS_PER_GAIN = 16  # a filter is worked out only this finely
_RINGING_SAMPLES = 512
_FIRST_ECHO_SAMPLES = 160
_STEP_SAMPLES = 80  # of a compressor


def rms(samples: Floats) -> float:
    return float(np.sqrt(np.dot(samples, samples) / len(samples))) + 1e-9


def at_level(samples: Floats, dbfs: float) -> Floats:
    return samples * np.float32(10 ** (dbfs / 20) / rms(samples))


def mix(front: Floats, back: Floats, ratio_db: float) -> Floats:
    """Add `back` to `front`, at `ratio_db` below it."""
    return front + at_level(np.resize(back, len(front)), 20 * np.log10(rms(front)) - ratio_db)


def fade(samples: Floats, in_s: float, out_s: float) -> Floats:
    t = np.arange(len(samples), dtype=np.float32) / SAMPLE_RATE
    return samples * np.minimum(1, np.minimum(t / (in_s + 1e-4), t[::-1] / (out_s + 1e-4)))


def wander(n_samples: int, period_s: float, rng: Generator) -> Floats:
    """Return a random curve of about unit spread, with a new value every `period_s`."""
    period = max(1, int(period_s * SAMPLE_RATE))
    knots = rng.standard_normal(n_samples // period + 2, np.float32)
    ramp = np.arange(period, dtype=np.float32) / period
    return (knots[:-1, None] + np.diff(knots)[:, None] * ramp).ravel()[:n_samples]


def filtered(samples: Floats, gain: Callable[[Floats], Array]) -> Floats:
    """Filter the samples. `gain` maps frequencies in Hz to amplitudes."""
    n = fft.next_fast_len(len(samples) + _RINGING_SAMPLES, real=True)
    coarse = gain(np.arange(1, n // 2 + 1 + _BINS_PER_GAIN, _BINS_PER_GAIN, dtype=np.float32) * (SAMPLE_RATE / n))
    spectrum = fft.rfft(samples, n) * np.repeat(coarse.astype(np.float32), _BINS_PER_GAIN)[: n // 2 + 1]
    return fft.irfft(spectrum, n)[: len(samples)]


def band(samples: Floats, low_hz: float, high_hz: float, order: int = 8) -> Floats:
    return filtered(
        samples,
        lambda hz: ((1 + (low_hz / hz.astype(float)) ** 8) * (1 + (hz.astype(float) / high_hz) ** (2 * order))) ** -0.5,
    )


def equalised(samples: Floats, spread_db: float, rng: Generator) -> Floats:
    gains_db = rng.normal(0, spread_db, 8)
    return filtered(samples, lambda hz: 10 ** (np.interp(np.log2(hz / 62.5), np.arange(8), gains_db) / 20))


def in_room(samples: Floats, decay_s: float, dry_db: float, rng: Generator) -> Floats:
    n_tail = int(decay_s * SAMPLE_RATE)
    response = rng.standard_normal(n_tail, np.float32) * np.exp(np.linspace(0, -7, n_tail, dtype=np.float32))
    response[:_FIRST_ECHO_SAMPLES] = 0
    n = fft.next_fast_len(len(samples) + n_tail, real=True)
    return mix(samples, fft.irfft(fft.rfft(samples, n) * fft.rfft(response, n), n), dry_db)


def compressed(samples: Floats, strength: float) -> Floats:
    """Compress the level. A strength of 0.5 is a ratio of 2 to 1, from 20 dB below the mean level upwards."""
    steps = np.pad(samples, (0, -len(samples) % _STEP_SAMPLES)).reshape(-1, _STEP_SAMPLES)
    power = np.convolve(np.einsum("ij,ij->i", steps, steps) / _STEP_SAMPLES, np.hanning(31) / 15)[15 : 15 + len(steps)]
    gains = (power / rms(samples) ** 2 + 0.01) ** (-strength / 2)
    return (steps * gains.astype(np.float32)[:, None]).ravel()[: len(samples)]


def at_speed(samples: Floats, speed: float) -> Floats:
    """Play the samples faster or slower, which also makes another voice of it."""
    n = fft.next_fast_len(len(samples), real=True)
    n_new = fft.next_fast_len(int(n / speed), real=True)
    played = fft.irfft(fft.rfft(samples, n), n_new)
    return played[: len(samples) * n_new // n] * np.float32(n_new / n)
