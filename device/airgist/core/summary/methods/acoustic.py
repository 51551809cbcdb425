"""Selection by acoustic confidence and inverse frequency (Valenza, Robinson, Hickey and Tucker, 1999)."""

from array import array
from math import log

from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story
from airgist.core.text.confidence import log_confidence

_LEAST_WORDS = 12  # a mean over fewer flatters a fragment, so a shorter sentence is scored as if padded


def inverse_frequency(story: Story, term: str) -> float:
    """log(1 + c(w, D) / (|D| · P(w|B))).

    The raw ratio would put a misrecognised rare word far above everything else; the logarithm does not.
    """
    return log(1 + story.counts[term] / (story.n_words * story.background[term]))


def word_scores(story: Story, span: tuple[int, int], settings: Settings) -> "array[float]":
    """weight · IF(w) + alpha · CM(w)."""
    scores = array("f")
    for i in range(*span):
        ratios = [inverse_frequency(story, term) for term in story.terms((i, i + 1))]
        importance = sum(ratios) / len(ratios) if ratios else 0.0
        scores.append(
            settings.frequency_weight * importance + settings.confidence_weight * log_confidence(story.transcript, i)
        )
    return scores


def confidence(story: Story, settings: Settings) -> list[float]:
    return [sum(word_scores(story, span, settings)) / max(span[1] - span[0], _LEAST_WORDS) for span in story.spans]


def ngrams(story: Story, n: int, settings: Settings) -> tuple[list[tuple[int, int]], list[float]]:
    """Runs of `n` words with their mean scores; of those that mostly overlap, only the best.

    A run crosses sentences, but not an advert or a greeting.
    """
    runs: list[tuple[int, int]] = []
    for first, stop in story.spans:
        if runs and runs[-1][1] == first:
            first = runs.pop()[0]
        runs.append((first, stop))
    n = min(n, max(stop - first for first, stop in runs))
    spans, means = [], []
    for first, stop in runs:
        scores = word_scores(story, (first, stop), settings)
        n_runs, step = stop - first - n + 1, max(1, n // 3)
        for block in range(0, n_runs, step):
            total, i = max((sum(scores[i : i + n]), -i) for i in range(block, min(n_runs, block + step)))
            spans.append((first - i, first - i + n))
            means.append(total / n)
    return spans, means
