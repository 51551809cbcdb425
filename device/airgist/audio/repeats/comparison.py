"""Compares two aligned stretches of spectrum closely enough to notice one changed word.

A *cell* is 40 ms of the mel bands that every channel carries, in decibels.
"""

import numpy as np

from airgist.audio import Flags, Floats

BANDS = slice(2, 23)  # about 250 to 3200 Hz
_ABOVE_NOISE_DB = 5  # what is weaker than this in either copy may be noise, and is not compared
_DEPTH_DB = 30  # nor is what lies this far below a band's peaks, which codecs and rooms change freely
_WORD_CELLS = 5
_FADING_CELLS = 41
# In dB². Chosen between the worst of unchanged speech at 15 dB SNR and the least of a changed word.
_SAME, _DIFFERENT = 1.5, 9.0
_SHARE_OF_VARIATION = 0.35  # dense music varies so little that even unrelated pieces are close


def cells(mel_db: Floats) -> Floats:
    pairs = mel_db[: len(mel_db) // 2 * 2, BANDS]
    return np.logaddexp(pairs[::2] * 0.23, pairs[1::2] * 0.23) / 0.23


def compare(new: Floats, old: Floats, likely: slice) -> tuple[Floats, Flags]:
    """For each cell, its difference (over 1 means other audio) and whether it holds enough sound to tell.

    Level, colour and noise are estimated from the `likely` cells, where the landmarks agreed.
    """
    (new_low, new_mid, new_top), (old_low, old_mid, old_top) = _quantiles(new[likely]), _quantiles(old[likely])
    strong = (new[likely] > new_mid) & (old[likely] > old_mid)
    colour = ((new - old)[likely] * strong).sum(axis=0) / np.maximum(strong.sum(axis=0), 1)
    old = old + colour
    floor = np.maximum(np.maximum(new_low, old_low + colour) + _ABOVE_NOISE_DB, new_top - _DEPTH_DB)
    floor = np.minimum(floor, np.maximum(new_top, old_top + colour) - 3)

    both = (new > floor + 3) & (old > floor + 3)
    fading = _smoothed(((new - old) * both).sum(axis=1), _FADING_CELLS) / (
        _smoothed(both.sum(axis=1), _FADING_CELLS) + 1
    )
    new, old = np.maximum(new - floor, 0), np.maximum(old + np.clip(fading, -9, 9)[:, None] - floor, 0)

    error = _smoothed(((new - old) ** 2).mean(axis=1), _WORD_CELLS)
    variation = sum(((x - x[likely].mean(axis=0)) ** 2).mean(axis=1) for x in (new, old))
    allowed = np.minimum(_SAME + _SHARE_OF_VARIATION * _smoothed(np.asarray(variation), _WORD_CELLS), _DIFFERENT)
    return error / allowed, both.sum(axis=1) >= 2


def _quantiles(values: Floats) -> Floats:
    return np.sort(values, axis=0)[[len(values) // 10, len(values) * 7 // 10, len(values) * 97 // 100]]


def _smoothed(values: Floats, n: int) -> Floats:
    return np.convolve(values, np.full(n, 1 / n, np.float32))[n // 2 : n // 2 + len(values)]
