"""Finds the next token's posteriors while reading under a third of the vocabulary's weights.

The step's graph scores each common token, but the rare ones only in groups that sound and mean alike. The few groups
that come near the best score are then read from disk, and their tokens scored exactly.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Floats
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.manifest import GROUP_TOKENS

# A group with this much of the best share is opened. That misses about one rival in a thousand tokens of talk.
_LEAST_SHARE = np.float32(exp(-11.5))
_MOST_GROUPS = 64  # where the decoder is at a loss
_MOST_LISTED = 8
_TINY = 1e-12


class Posteriors(NamedTuple):
    """The likeliest tokens that may be written, best first, with their shares of the belief in all such."""

    tokens: list[int]
    shares: list[float]
    entropy: float  # Rényi's, which needs no logarithm of each share
    common_tokens: NDArray[np.intp]  # in order. The special ones are among them
    common_shares: Floats  # of the whole belief. They hold only until the next step

    def of(self, common_tokens: Sequence[int]) -> Floats:
        return self.common_shares[np.searchsorted(self.common_tokens, common_tokens)]


class Shortlist:
    """A shortlist works on a whole batch at once, and only on what is near the best in each row."""

    def __init__(self, folder: ModelFolder) -> None:
        self._folder, self._is_written = folder, folder.vocabulary.is_written
        self._common = folder.array("common_tokens").astype(np.intp)
        self._rare, self._scales = folder.array("rare_tokens"), folder.array("rare_scales")  # a group a row
        self._end = np.searchsorted(self._common, folder.manifest.end_token)

    def posteriors(self, shares: Floats, best_scores: Floats, states: Floats) -> list[Posteriors]:
        """Take the graph's softmax over common tokens and groups, its greatest input, and the decoder's last states."""
        best_shares = shares.max(axis=1)
        rows, places = self._near_best(shares, best_shares)
        near_shares, is_common = shares[rows, places], places < len(self._common)
        unlisted = 1 - np.bincount(rows, near_shares)
        group_rows, groups = rows[~is_common], places[~is_common] - len(self._common)
        log_totals = best_scores - np.log(best_shares)
        rare_shares = np.exp(self._scores(groups, group_rows, states) - log_totals[group_rows, None])

        rows = np.concatenate([rows[is_common], np.repeat(group_rows, GROUP_TOKENS)])
        tokens = np.concatenate([self._common[places[is_common]], self._rare[groups].ravel()])
        listed = (np.concatenate([near_shares[is_common], rare_shares.ravel()]) + _TINY) * self._is_written[tokens]
        listed = listed / (np.bincount(rows, listed) + np.maximum(unlisted, _TINY))[rows]
        entropies = (-np.log(np.bincount(rows, listed * listed))).clip(0).tolist()

        order = np.lexsort((-listed, rows))
        order = order[listed[order] > 0]
        edges = np.searchsorted(rows[order], np.arange(len(shares) + 1)).tolist()
        bests = [order[first:stop][:_MOST_LISTED] for first, stop in pairwise(edges)]
        return [
            Posteriors(tokens[best].tolist(), listed[best].tolist(), entropy, self._common, row)
            for best, entropy, row in zip(bests, entropies, shares, strict=True)
        ]

    def _near_best(self, shares: Floats, best_shares: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the rows and places of what is to be listed. The end always is, so that something can be written."""
        is_near = shares > (best_shares * _LEAST_SHARE)[:, None]
        is_near[:, self._end] = True
        for group_shares, is_opened in zip(*(x[:, len(self._common) :] for x in (shares, is_near)), strict=True):
            if np.count_nonzero(is_opened) > _MOST_GROUPS:
                opened = np.flatnonzero(is_opened)
                is_opened[opened[np.argpartition(group_shares[opened], -_MOST_GROUPS)[:-_MOST_GROUPS]]] = False
        return np.divmod(np.flatnonzero(is_near), shares.shape[1])

    def _scores(self, groups: NDArray[np.intp], rows: NDArray[np.intp], states: Floats) -> Floats:
        """Return the exact scores of each group's tokens, in that group's row."""
        weights = self._folder.groups(groups.tolist()).astype(np.float32)
        scores: Floats = (weights @ states[rows, :, None])[:, :, 0] * self._scales[groups]
        return scores
