"""Finds pauses by fitting two Gaussians to the log power (Gauvain and others, 1997)."""

from typing import NamedTuple

import numpy as np

from airgist.audio import Flags, Floats

STEP_SAMPLES = 160  # 10 ms
_FLOOR_DB = 55  # below the loudest step; digital silence would otherwise take a Gaussian to itself
_FLOOR_PERCENTILE = 10
_EM_ROUNDS = 8
_N_LEVELS = 60  # the fit is to a histogram
_FIRST_MEANS, _FIRST_VARIANCE = (5, 75), 25.0  # where it starts: as percentiles, and in dB²
_CUT_STEPS = (21, 81)  # a cut is judged by the 0.2 s around it, and by the 0.8 s that tell a full stop


class Activity(NamedTuple):
    """A stretch of audio, step by step."""

    power_db: Floats
    active: Flags  # False in pauses

    def part(self, start: int, end: int) -> "Activity":
        steps = slice(start // STEP_SAMPLES, -(-end // STEP_SAMPLES))
        return Activity(self.power_db[steps], self.active[steps])


def activity(samples: Floats) -> Activity:
    """Find the pauses. Power is counted in two bands, each against its own floor, so hiss or rumble hides none."""
    steps = np.pad(samples, (0, -len(samples) % STEP_SAMPLES)).reshape(-1, STEP_SAMPLES)
    vowels = np.diff((steps.reshape(-1, 4) @ np.ones(4, np.float32)).reshape(len(steps), -1))  # about 0.5 to 2.5 kHz
    consonants = np.diff(steps)  # above that
    power = np.zeros(len(steps), np.float32)
    for band in (vowels, consonants):
        band_power = np.einsum("ij,ij->i", band, band) + np.float32(1e-14)
        power += band_power / max(
            np.percentile(band_power, _FLOOR_PERCENTILE), band_power.max() * 10 ** (-_FLOOR_DB / 10)
        )
    power_db = 10 * np.log10(np.maximum(power, 2, dtype=np.float32))
    return Activity(power_db, power_db > _threshold_db(power_db))


def best_cut(stretch: Activity, earliest: int, latest: int) -> int:
    """Return the middle of the longest and quietest pause between two sample positions."""
    loudness = stretch.active + (stretch.power_db - stretch.power_db.max()) / _FLOOR_DB
    cost = sum(np.convolve(np.pad(loudness, n // 2, "edge"), np.hanning(n) / n, "valid") for n in _CUT_STEPS)
    first = earliest // STEP_SAMPLES
    return (first + int(np.argmin(np.asarray(cost)[first : latest // STEP_SAMPLES + 1]))) * STEP_SAMPLES


def _threshold_db(power_db: Floats) -> float:
    """Return the power, between the two means, at which the loud Gaussian becomes the likelier."""
    counts, edges = np.histogram(power_db, _N_LEVELS, (0.0, float(power_db.max())))
    levels = (edges[:-1] + edges[1:]) / 2
    means = np.percentile(power_db, _FIRST_MEANS)[:, None]
    variances, weights = np.full((2, 1), _FIRST_VARIANCE), np.ones((2, 1))
    for _ in range(_EM_ROUNDS):
        likelihoods = weights * np.exp(-((levels - means) ** 2) / (2 * variances)) / np.sqrt(variances) + 1e-30
        shares = likelihoods / likelihoods.sum(axis=0) * counts
        weights = shares.sum(axis=1, keepdims=True) + 1e-9
        means = (shares * levels).sum(axis=1, keepdims=True) / weights
        variances = (shares * (levels - means) ** 2).sum(axis=1, keepdims=True) / weights + 1
    louder = levels[(levels > means[0]) & (likelihoods[1] > likelihoods[0])]
    return float(min(louder[0], means.mean()) if len(louder) else means.mean())
