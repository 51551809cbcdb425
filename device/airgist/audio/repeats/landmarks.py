"""Pairs of spectral peaks, hashed. Peaks survive noise and changes of level, and pairs are rare enough to look up."""

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Floats
from airgist.audio.buffers import untouched

Ints = NDArray[np.int64]

_PEAK_FRAMES, _PEAK_BINS = 6, 12  # a peak is the highest point this far to each side: about 15 a second
_ABOVE_FLOOR_DB, _FLOOR_FRAMES = 15, 100  # a bin's floor is its lower quartile, over about this many frames
_MIXER = 0x9E3779B1  # a prime near 2**32 over the golden ratio, as in Knuth's multiplicative hash
_STORED_PAIRS = 2
_SOUGHT_PAIRS = 5  # more, since noise adds peaks between those that were stored
_BUCKET_BITS, _SLOTS = 18, 8  # 8 MB, for about 20 hours of landmarks
_FRAME_MASK = 2**24 - 1  # frames are kept modulo 93 hours; a stale one fails the comparison


def peaks(spectrum_db: Floats) -> tuple[Ints, Ints]:
    """Return the peaks' frames and bins, in order of time."""
    highest = _running_max(_running_max(spectrum_db, _PEAK_FRAMES).T.copy(), _PEAK_BINS).T
    frames, bins = np.nonzero(spectrum_db == highest)
    sample = np.sort(spectrum_db[:: max(1, len(spectrum_db) // _FLOOR_FRAMES)], axis=0)
    strong = spectrum_db[frames, bins] > sample[len(sample) // 4, bins] + _ABOVE_FLOOR_DB
    return frames[strong], bins[strong]


class LandmarkTable:
    """A table of fixed size, in which a full bucket forgets its oldest landmark."""

    def __init__(self) -> None:
        self.slots = untouched((2**_BUCKET_BITS, _SLOTS), np.uint32)  # a frame, and 8 more bits of the hash
        self.next_slot = np.zeros(2**_BUCKET_BITS, np.uint8)

    def add(self, frames: Ints, bins: Ints) -> None:
        anchors, buckets, checks = _hashes(frames, bins, _STORED_PAIRS, (0,))
        self.slots[buckets, self.next_slot[buckets] % _SLOTS] = (anchors & _FRAME_MASK) << 8 | checks
        self.next_slot[buckets] += 1

    def votes(self, frames: Ints, bins: Ints) -> tuple[Ints, Ints]:
        """Return for each landmark that is in the table its frame and how many frames earlier it was stored."""
        anchors, buckets, checks = _hashes(frames, bins, _SOUGHT_PAIRS, (-1, 0, 1))
        found = self.slots[buckets]
        rows, slots = np.nonzero((found & 0xFF == checks[:, None].astype(np.uint32)) & (found > 0))
        return anchors[rows], (anchors[rows] - (found[rows, slots] >> 8)) & _FRAME_MASK


def _hashes(frames: Ints, bins: Ints, n_pairs: int, slips: tuple[int, ...]) -> tuple[Ints, Ints, Ints]:
    """Pair each peak with the next few in a later syllable or beat. Return the frames, buckets and check bytes."""
    first = np.repeat(np.arange(len(frames)), n_pairs)
    second = (np.searchsorted(frames, frames + _PEAK_FRAMES)[:, None] + np.arange(n_pairs)).ravel()
    first, second = first[second < len(frames)], second[second < len(frames)]
    spacing = frames[second] - frames[first] + np.array(slips)[:, None]
    mixed = ((spacing << 16 | bins[first] << 8 | bins[second]).ravel() * _MIXER) & 0xFFFFFFFF
    return np.tile(frames[first], len(slips)), mixed >> (32 - _BUCKET_BITS), mixed >> (24 - _BUCKET_BITS) & 0xFF


def _running_max(values: Floats, reach: int) -> Floats:
    """Return the maximum within reach down the rows, found by doubling the span covered."""
    values, span = np.pad(values, ((reach, reach), (0, 0)), constant_values=-np.inf), 1
    while span < 2 * reach + 1:
        step = min(span, 2 * reach + 1 - span)
        values, span = np.maximum(values[:-step], values[step:]), span + step
    return values
