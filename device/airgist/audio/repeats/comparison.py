"""Compares two aligned stretches of spectrum closely enough to notice one changed word.

A *cell* is 40 ms of the mel bands that every channel carries, in decibels.
"""

import numpy as np

from airgist.audio import NATS_PER_DB, Flags, Floats

BANDS = slice(2, 23)  # about 250 to 3200 Hz
_ABOVE_NOISE_DB = 5  # what is weaker than this in either copy may be noise, and is not compared
_DEPTH_DB = 30  # nor is what lies this far below a band's peaks, which codecs and rooms change freely
_CLEAR_DB, _FEWEST_BANDS = 3, 2  # a cell holds sound if it is this far above that floor, in this many bands
_LOW_MID_TOP = (10, 70, 97)  # percentiles of a band
_WORD_CELLS = 5
_FADING_CELLS, _MOST_FADING_DB = 41, 9
# In dB². Chosen between the worst of unchanged speech at 15 dB SNR and the least of a changed word.
_SAME, _DIFFERENT = 1.5, 9.0
_SHARE_OF_VARIATION = 0.35  # dense music varies so little that even unrelated pieces are close


def cells(mel_db: Floats) -> Floats:
    pairs = mel_db[: len(mel_db) // 2 * 2, BANDS]
    return np.logaddexp(pairs[::2] * NATS_PER_DB, pairs[1::2] * NATS_PER_DB) / NATS_PER_DB


def compare(new: Floats, old: Floats, likely: slice) -> tuple[Floats, Flags]:
    """Return for each cell its difference (over 1 means other audio) and whether it holds enough sound to tell.

    Level, colour and noise are estimated from the `likely` cells, where the landmarks agreed.
    """
    (new_low, new_mid, new_top), (old_low, old_mid, old_top) = _quantiles(new[likely]), _quantiles(old[likely])
    strong = (new[likely] > new_mid) & (old[likely] > old_mid)
    colour = np.where(strong, (new - old)[likely], 0).sum(axis=0) / np.maximum(strong.sum(axis=0), 1)
    old = old + colour
    floor = np.maximum(np.maximum(new_low, old_low + colour) + _ABOVE_NOISE_DB, new_top - _DEPTH_DB)
    floor = np.minimum(floor, np.maximum(new_top, old_top + colour) - _CLEAR_DB)

    both = (new > floor + _CLEAR_DB) & (old > floor + _CLEAR_DB)
    fading = _smoothed(np.where(both, new - old, 0).sum(axis=1), _FADING_CELLS) / (
        _smoothed(both.sum(axis=1), _FADING_CELLS) + 1
    )
    new, old = (
        np.maximum(new - floor, 0),
        np.maximum(old + np.clip(fading, -_MOST_FADING_DB, _MOST_FADING_DB)[:, None] - floor, 0),
    )

    error = _smoothed(((new - old) ** 2).mean(axis=1), _WORD_CELLS)
    variation = sum(((x - x[likely].mean(axis=0)) ** 2).mean(axis=1) for x in (new, old))
    allowed = np.minimum(_SAME + _SHARE_OF_VARIATION * _smoothed(np.asarray(variation), _WORD_CELLS), _DIFFERENT)
    return error / allowed, both.sum(axis=1) >= _FEWEST_BANDS


def _quantiles(values: Floats) -> Floats:
    return np.sort(values, axis=0)[[len(values) * percent // 100 for percent in _LOW_MID_TOP]]


def _smoothed(values: Floats, n: int) -> Floats:
    return np.convolve(values, np.full(n, 1 / n, np.float32))[n // 2 : n // 2 + len(values)]
