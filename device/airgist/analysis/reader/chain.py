"""The forward-backward algorithm over chains of classes, for training and for use."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


class Posterior(NamedTuple):
    classes: Doubles  # steps × chains × classes: each one's chance, given all the steps
    moves: Doubles  # steps × chains × classes × classes: the same for the move into each step after the first
    log_total: float  # of all paths' weights


def posterior(logits: Doubles, moves: Doubles, staying: Doubles) -> Posterior:
    """Solve several chains of one length.

    `logits` is steps × chains × classes. `moves` scores going from one class to another, and `staying`
    (steps × chains) is added to it where a step keeps the class of the step before.
    """
    forward, backward = np.exp(logits), np.ones_like(logits)
    weights = np.exp(moves + staying[1:, :, None, None] * np.eye(len(moves))) * forward[1:, :, None, :]
    totals = np.empty(staying.shape)
    for step in range(len(logits)):
        if step:
            forward[step] = np.einsum("ci,cij->cj", forward[step - 1], weights[step - 1])
        totals[step] = forward[step].sum(axis=1)
        forward[step] /= totals[step, :, None]
    weights /= totals[1:, :, None, None]
    for step in range(len(logits) - 2, -1, -1):
        backward[step] = np.einsum("cij,cj->ci", weights[step], backward[step + 1])
    weights *= forward[:-1, :, :, None]
    weights *= backward[1:, :, None, :]
    return Posterior(forward * backward, weights, float(np.log(totals).sum()))
