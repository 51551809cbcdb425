"""Merges alike neighbouring frames. A vowel or a pause lasts many frames, and one can stand for them."""

import numpy as np

from airgist.audio import Floats

# More in one round would force dear pairs in before the cheap ones they create are seen.
_MOST_PER_ROUND = 0.25


def merge(frames: Floats, sizes: Floats, n_kept: int) -> tuple[Floats, Floats]:
    """Replace the cheapest pairs by their size-weighted means until `n_kept` frames are left."""
    while len(frames) > n_kept:
        n_pairs = min(len(frames) - n_kept, max(1, int(len(frames) * _MOST_PER_ROUND)))
        left = _cheapest_disjoint(_pair_costs(frames, sizes), n_pairs)
        total = sizes[left] + sizes[left + 1]
        means = frames[left] + (frames[left + 1] - frames[left]) * (sizes[left + 1] / total)[:, None]
        kept = np.delete(np.arange(len(frames)), left + 1)
        frames, sizes = frames[kept], sizes[kept]
        moved = left - np.arange(len(left))
        frames[moved], sizes[moved] = means, total
    return frames, sizes


def _pair_costs(frames: Floats, sizes: Floats) -> Floats:
    """Return how much merging each frame with the next would lose, by Ward's criterion on the unit sphere."""
    lengths = np.sqrt(np.einsum("ij,ij->i", frames, frames))
    cosines = np.einsum("ij,ij->i", frames[:-1], frames[1:]) / (lengths[:-1] * lengths[1:])
    costs: Floats = (1 - cosines) * sizes[:-1] * sizes[1:] / (sizes[:-1] + sizes[1:])
    return costs


def _cheapest_disjoint(costs: Floats, n_pairs: int) -> np.typing.NDArray[np.intp]:
    taken = bytearray(len(costs) + 1)
    chosen = []
    for i in np.argsort(costs).tolist():
        if not (taken[i] or taken[i + 1]):
            taken[i] = taken[i + 1] = True
            chosen.append(i)
            if len(chosen) == n_pairs:
                break
    return np.sort(chosen)
