"""Selection by acoustic confidence and inverse frequency (Valenza, Robinson, Hickey and Tucker, 1999)."""

from array import array
from math import log

from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story
from airgist.core.text.confidence import log_confidence
from airgist.core.text.spans import WordSpan

_LEAST_WORDS = 12  # a mean over fewer flatters a fragment, so a shorter sentence is scored as if padded
_RUNS_PER_LENGTH = 3  # how many n-grams are kept in each stretch of n words


def inverse_frequency(story: Story, term: str) -> float:
    """Return log(1 + c(w, D) / (|D| · P(w|B))).

    The raw ratio would put a misrecognised rare word far above everything else; the logarithm does not.
    """
    return log(1 + story.counts[term] / (story.n_words * story.background[term]))


def word_scores(story: Story, span: WordSpan, settings: Settings) -> "array[float]":
    """Return weight · IF(w) + alpha · CM(w) for each word."""
    scores = array("f")
    for i in range(*span):
        ratios = [inverse_frequency(story, term) for term in story.terms(WordSpan(i, i + 1))]
        importance = sum(ratios) / len(ratios) if ratios else 0.0
        scores.append(
            settings.frequency_weight * importance + settings.confidence_weight * log_confidence(story.transcript, i)
        )
    return scores


def confidence(story: Story, settings: Settings) -> list[float]:
    return [sum(word_scores(story, span, settings)) / max(span.stop - span.first, _LEAST_WORDS) for span in story.spans]


def ngrams(story: Story, n: int, settings: Settings) -> tuple[list[WordSpan], list[float]]:
    """Return runs of `n` words with their mean scores; of those that mostly overlap, only the best.

    A run crosses sentences, but not an advert or a greeting.
    """
    runs: list[WordSpan] = []
    for first, stop in story.spans:
        if runs and runs[-1].stop == first:
            first = runs.pop().first
        runs.append(WordSpan(first, stop))
    n = min(n, max(stop - first for first, stop in runs))
    spans, means = [], []
    for first, stop in runs:
        scores = word_scores(story, WordSpan(first, stop), settings)
        n_runs, step = stop - first - n + 1, max(1, n // _RUNS_PER_LENGTH)
        for block in range(0, n_runs, step):
            totals = [sum(scores[i : i + n]) for i in range(block, min(n_runs, block + step))]
            best = first + block + totals.index(max(totals))
            spans.append(WordSpan(best, best + n))
            means.append(max(totals) / n)
    return spans, means
