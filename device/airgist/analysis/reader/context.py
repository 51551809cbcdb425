"""Describes each sentence by its own scores and by those around it, so that a label can spread both ways."""

import numpy as np

from airgist.audio import Floats

REACH = 20  # in sentences, to each side
_SCALES = (12, 40, 120)  # in words, at which a neighbour's weight has fallen to 1/e
_SUBJECT_SCALE = 80  # in words, for neighbours that are weighed by their likeness too
_SHARPNESS = 6  # a neighbour whose cosine is 1/6 higher counts e times as much
_FULL_SENTENCE = 12  # in words; a shorter one says less
_NO_NEIGHBOUR = 0.05  # the weight of a neutral neighbour, which stands in at the ends of a stretch


def fullness(n_words: Floats) -> Floats:
    """Return, from 0 to 1, how much a sentence of each length can be judged by itself."""
    return np.minimum(n_words, _FULL_SENTENCE) / _FULL_SENTENCE


def in_context(scores: Floats, vectors: Floats, n_words: Floats) -> Floats:
    """Return a row of features for each sentence. The first column of `scores` is for adverts."""
    middles, full = np.cumsum(n_words) - n_words / 2, fullness(n_words)
    positions = np.arange(len(scores))
    features = [scores, full[:, None]]
    for side in (-1, 1):
        wanted = positions[:, None] + side * np.arange(1, REACH + 1)
        neighbours = np.clip(wanted, 0, len(scores) - 1)
        presence = np.where(wanted == neighbours, full[neighbours], 0)
        distances = np.abs(middles[neighbours] - middles[:, None])
        cosines = np.stack([np.einsum("ij,ij->i", vectors, vectors[column]) for column in neighbours.T], axis=1)
        around = scores[neighbours]
        for scale in _SCALES:
            weights = presence * np.exp(-distances / scale)
            features.append(_mean(around, weights))
            features.append(_mean(cosines[:, :, None], weights))
            features.append((np.maximum(around[:, :, 0], 0) * weights).max(axis=1, keepdims=True))
        likeness = np.exp(_SHARPNESS * np.minimum(cosines, 0.6))
        features.append(_mean(around, presence * np.exp(-distances / _SUBJECT_SCALE) * likeness))
    return np.hstack(features).astype(np.float32)


def _mean(values: Floats, weights: Floats) -> Floats:
    return np.einsum("ijk,ij->ik", values, weights) / (weights.sum(axis=1, keepdims=True) + _NO_NEIGHBOUR)
