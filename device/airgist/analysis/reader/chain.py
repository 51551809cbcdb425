"""The forward-backward algorithm over chains of items, for training and for use.

At each step, either the item goes on, or a new item begins, of any class. An item that goes on keeps its class, or
passes to one that may follow it within an item.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


class Posterior(NamedTuple):
    classes: Doubles  # steps × chains × classes: each one's chance, given all the steps
    goes_on: Doubles  # steps × chains, from the second step: the chance that the item goes on
    moves: Doubles  # classes × classes: how often an item of one is expected to be followed by one of another
    log_total: float  # of all paths' weights


def posterior(logits: Doubles, going_on: Doubles, moves: Doubles, within: Doubles) -> Posterior:
    """Solve several chains of one length, given the scores of each class, of going on and of each move.

    `within` is 1 from each class to those that its item may go on as, and otherwise 0.
    """
    likelihoods, stay, move = np.exp(logits), np.exp(going_on)[:, :, None], np.exp(moves)
    forward, backward, totals = likelihoods.copy(), np.ones_like(logits), np.empty_like(stay)
    for step in range(len(logits)):
        if step:
            forward[step] *= forward[step - 1] @ move + forward[step - 1] @ within * stay[step]
        totals[step] = forward[step].sum(axis=1, keepdims=True)
        forward[step] /= totals[step]
    ahead = likelihoods / totals
    for step in range(len(logits) - 1, 0, -1):
        ahead[step] *= backward[step]
        backward[step - 1] = ahead[step] @ move.T + ahead[step] @ within.T * stay[step]
    goes_on = (forward[:-1] @ within * stay[1:] * ahead[1:]).sum(axis=2)
    n_moves = move * np.tensordot(forward[:-1], ahead[1:], ((0, 1), (0, 1)))
    return Posterior(forward * backward, goes_on, n_moves, float(np.log(totals).sum()))
