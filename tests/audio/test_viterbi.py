from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.audio.partition.viterbi import Viterbi


@given(st.integers(0, 999), st.integers(1, 7))
def test_streaming_finds_the_best_of_all_paths(seed, block):
    scores = np.random.default_rng(seed).normal(size=(7, 3)).tolist()

    def worth(path):
        return sum(step[i] for step, i in zip(scores, path, strict=True)) - 0.8 * sum(a != b for a, b in pairwise(path))

    viterbi = Viterbi(3, 0.8, longest_lag=99)
    path = [i for first in range(0, 7, block) for i in viterbi.feed(scores[first : first + block])] + viterbi.feed(
        [], True
    )
    assert worth(path) == pytest.approx(max(map(worth, product(range(3), repeat=7))))


def test_a_tie_does_not_hold_the_stream_up():
    assert len(Viterbi(2, 5, longest_lag=10).feed([[0, 0]] * 100)) == 90
