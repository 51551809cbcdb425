"""Loads and runs the heads that find stories and quotes. Each is a small network, or a single linear layer."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.audio import Floats


class Head(NamedTuple):
    layers: list[Floats]  # a row for each input, then one for the bias

    def __call__(self, rows: Floats) -> Floats:
        """Return a score for each row of features."""
        for layer in self.layers[:-1]:
            rows = np.maximum(rows @ layer[:-1] + layer[-1], 0)
        return rows @ self.layers[-1][:-1, 0] + self.layers[-1][-1, 0]


def probability(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


@cache
def arrays(name: str) -> list[Floats]:
    """Return the arrays that ship under this name, in order."""
    with np.load(path_of(name)) as stored:
        return [stored[key] for key in stored.files]


def head(name: str) -> Head:
    return Head(arrays(name))
