from math import log

from airgist.core.text import agreement, calibration, confidence
from airgist.core.text.words import UNKNOWN, Word


def test_tokens_multiply_and_frames_take_their_geometric_mean():
    posteriors = [log(0.9), log(0.4)]
    assert abs(confidence.from_tokens(posteriors) - 0.36) < 1e-5
    assert abs(confidence.from_frames(posteriors) - 0.6) < 1e-5


def test_the_network_is_a_logistic_of_its_hidden_units():
    # tanh(2 · 0.5 − 0.5) = 0.46212, and 1 / (1 + exp(−(3 · 0.46212 − 1))) = 0.59540
    assert abs(calibration.probability([[2.0, -0.5]], [3.0, -1.0], [0.5]) - 0.5954) < 1e-4


def test_a_words_features_hold_its_neighbours_doubt():
    def rows(last):
        words = [Word("a", "a", -5.0, 0, 100 * i, 100 * i + 80, c) for i, c in enumerate((0.9, 0.9, last))]
        return calibration.features(words, [(), (), ()], (20.0,))

    sure, doubtful = rows(0.9)[1], rows(0.1)[1]
    assert sure[0] == doubtful[0]
    assert min(doubtful[4:8]) < -2 < 2 < min(sure[4:8])


def test_agreement_raises_confidence_and_dispute_lowers_it():
    assert agreement.disputed(0.7) < 0.7 < agreement.agreed(0.4, 0.7) < 1
    assert agreement.disputed(UNKNOWN) == UNKNOWN
