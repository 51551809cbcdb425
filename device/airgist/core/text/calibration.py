"""From what decoding yields to the probability that a word is right, by a small network fitted for each model."""

from math import exp, log, tanh

from airgist.core.text.words import CAPITAL, FACT, FUNCTION, Word, bare
from airgist.core.units import SAMPLE_RATE

_NEIGHBOURS = (-2, -1, 1, 2)
_LEAST_PROBABILITY = 1e-4
_SHORTEST_S, _LONGEST_S = 0.05, 2  # beyond these, the length of a word or a pause says no more


def squashed(probability: float) -> float:
    """Return the log odds, kept within about ±9."""
    return log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY))


def features(words: list[Word], evidence: list[tuple[float, ...]], condition: tuple[float, ...]) -> list[list[float]]:
    """Return a row for each word of one window. The words hold the posteriors' own confidence.

    The first of an engine's `evidence` is its best single guess, in log odds. `condition` is the window's.
    """
    guesses = [own[0] if own else squashed(word.confidence) for word, own in zip(words, evidence)]
    usual = sum(guesses) / max(1, len(guesses))
    rows = []
    for i, word in enumerate(words):
        n_letters = max(1, len(bare(word.text)))
        before, after = words[max(0, i - 1)], words[min(len(words) - 1, i + 1)]
        row = [squashed(word.confidence), usual, word.background, log(n_letters)]
        row += [guesses[i + k] if 0 <= i + k < len(words) else usual for k in _NEIGHBOURS]
        row += [_log_seconds(n) for n in (word.end - word.start, word.start - before.end, after.start - word.end)]
        row += [float(word.flags & flag > 0) for flag in (CAPITAL, FUNCTION, FACT)]
        rows.append(row + [float(i == 0), float(i == len(words) - 1)] + list(condition) + list(evidence[i]))
    return rows


def probability(hidden: list[list[float]], output: list[float], row: list[float]) -> float:
    """Run the network on one row. `hidden` has each unit's weights. The last of those, and of `output`, is a bias."""
    units = [tanh(sum([weight * value for weight, value in zip(unit, row)]) + unit[-1]) for unit in hidden]
    return 1 / (1 + exp(-sum([weight * value for weight, value in zip(output, units)]) - output[-1]))


def _log_seconds(n_samples: int) -> float:
    return log(min(_LONGEST_S, max(0, n_samples) / SAMPLE_RATE) + _SHORTEST_S)
