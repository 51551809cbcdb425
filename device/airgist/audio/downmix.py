"""Mixes channels to mono without letting a miswired one cancel the others."""

import numpy as np

from airgist.audio import Floats

_INVERTED = -0.5  # wide stereo music stays above this correlation; a swapped pair of wires gives -1
_MEMORY = 0.7  # of the covariance, from one block to the next


class Downmix:
    def __init__(self) -> None:
        self._covariance = np.zeros((1, 1))

    def __call__(self, block: Floats) -> Floats:
        """Mix a block of samples × channels."""
        n_channels = block.shape[1]
        if n_channels == 1:
            return block[:, 0].copy()
        earlier = self._covariance if len(self._covariance) == n_channels else 0
        self._covariance = _MEMORY * earlier + (block.T @ block).astype(float)
        levels = np.sqrt(np.diag(self._covariance)) + 1e-12
        loudest = levels.argmax()
        signs = np.where(self._covariance[loudest] / (levels * levels[loudest]) < _INVERTED, -1, 1)
        # The first channel keeps its sign, so the mix does not flip when another becomes the loudest.
        return block @ (signs * signs[0] / n_channels).astype(np.float32)
