"""What a second pass does to a word's confidence."""

from math import exp

from airgist.core.text.calibration import squashed
from airgist.core.text.words import UNKNOWN

# In log odds, set by judgement. `tests.bench.confidence` checks that the words of both passes stay calibrated.
_AGREED_GAIN, _DISPUTED_LOSS = 0.8, 1.0


def agreed(first: float, second: float) -> float:
    """Return the confidence of a word that both passes gave."""
    return _shifted(max(first, second), _AGREED_GAIN)


def disputed(confidence: float) -> float:
    """Return the confidence of a word for which the other pass gave something else."""
    return _shifted(confidence, -_DISPUTED_LOSS)


def _shifted(confidence: float, log_odds: float) -> float:
    return UNKNOWN if confidence == UNKNOWN else 1 / (1 + exp(-squashed(confidence) - log_odds))
