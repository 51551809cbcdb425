"""Simulates telephone lines, and AM and FM reception with their noise."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from airgist.audio import SAMPLE_RATE, Floats
from airgist_models.radio.effects import at_level, band, compressed, equalised, filtered, mix, rms, wander

_MU, _CODES_PER_NAT = 255, 23  # the mu-law of telephones, whose 128 codes span ln(256)


class Reception(NamedTuple):
    low_hz: float
    high_hz: float
    snr_db: float
    fading_db: float = 0.0
    crashes: bool = False  # static, as on AM, rather than steady hiss

    def __call__(self, samples: Floats, signal_dbfs: float, rng: Generator) -> Floats:
        """Receive the samples. The noise is set against `signal_dbfs`, so that it goes on through silence."""
        noise = static(len(samples), rng) if self.crashes else rng.standard_normal(len(samples), np.float32)
        signal, noise = (band(x, self.low_hz, self.high_hz, 12) for x in (samples, noise))
        if self.fading_db:
            signal *= 10 ** (self.fading_db * wander(len(samples), 3, rng) / 20)
        return signal + at_level(noise, signal_dbfs - self.snr_db)


def fm(snr_db: float = 45) -> Reception:
    return Reception(30, 7900, snr_db)


def am(snr_db: float = 25, fading_db: float = 0.0) -> Reception:
    return Reception(100, 4500, snr_db, fading_db, crashes=True)


def telephone(samples: Floats, rng: Generator) -> Floats:
    """Apply a handset's colour and gain control, the line's band and noise, and 8-bit companding."""
    voice = compressed(equalised(samples, 3, rng), rng.uniform(0, 0.4))
    voice = mix(voice, rng.standard_normal(len(voice), np.float32), rng.uniform(20, 45))
    peak = rms(voice) * rng.uniform(4, 12)
    companded = np.round(np.log1p(_MU * np.minimum(np.abs(voice) / peak, 1)) * _CODES_PER_NAT) / _CODES_PER_NAT
    voice = np.sign(voice) * np.expm1(companded) * np.float32(peak / _MU)
    return band(voice, rng.uniform(200, 380), rng.uniform(3100, 3650), int(rng.integers(8, 40)))


def hiss(n_samples: int, rng: Generator) -> Floats:
    slope = rng.uniform(-1, 0.2)
    return filtered(rng.standard_normal(n_samples, np.float32), lambda hz: (hz / 500 + 0.1) ** slope)


def static(n_samples: int, rng: Generator) -> Floats:
    strikes = np.maximum(0, wander(n_samples, rng.uniform(0.002, 0.08), rng) - rng.uniform(1, 2))
    return rng.standard_normal(n_samples, np.float32) * (1 + rng.uniform(0, 8) * strikes)


def hum(n_samples: int, rng: Generator) -> Floats:
    period = SAMPLE_RATE // int(rng.choice([50, 60, 100, 120]))
    phase, harmonics = np.arange(period) * 2 * np.pi / period, np.arange(1, rng.integers(2, 40))
    cycle = np.sin(phase[:, None] * harmonics) @ (rng.random(len(harmonics)) / harmonics)
    return np.resize(cycle.astype(np.float32), n_samples)


def tone(n_samples: int, rng: Generator) -> Floats:
    """Make a test tone, pips, or the drifting whistle of a neighbouring carrier."""
    hz = 2 ** rng.uniform(7.5, 12) * (1 + rng.choice([0, 0, 0.1]) * wander(n_samples, 2, rng).astype(float))
    on = np.arange(n_samples) / SAMPLE_RATE / rng.uniform(0.5, 2) % 1 < rng.choice([1, 1, 0.5, 0.1])
    return np.where(on, np.sin(np.cumsum(hz) * 2 * np.pi / SAMPLE_RATE), 0).astype(np.float32)


def off_air(n_samples: int, rng: Generator) -> Floats:
    """Make what a receiver gives with no programme."""
    first, second = ((hiss, static, hum, tone)[i](n_samples, rng) for i in rng.choice(4, 2, p=[0.35, 0.35, 0.15, 0.15]))
    swell = 10 ** (rng.choice([0, 0, 3, 6]) * wander(n_samples, rng.uniform(0.2, 3), rng) / 20)
    return equalised(mix(first, second, rng.uniform(0, 60)) * swell.astype(np.float32), 4, rng)
