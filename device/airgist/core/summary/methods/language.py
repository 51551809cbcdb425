"""Ranking by language models (Liu, Chen and others, 2015).

A sentence's model is P(w|S) = λ·own(w) + (1−λ)·P(w|B). Terms outside `own` all keep the same share of
their background probability, so sums over the whole language need visit only the terms in `own`.
"""

from math import log

from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Models = Iterable[tuple[dict[str, float], dict[str, float]]]

SMOOTHING = 0.3  # λ
CLARITY_WEIGHT = 0.3
_REST = 1 - SMOOTHING


def dlm(story: Story, _: Settings) -> list[float]:
    floor = _background_likelihood(story)
    return [floor + _likelihood_gain(story, own_model(story, span), story.background) for span in story.spans]


def klm(story: Story, settings: Settings) -> list[float]:
    return divergence_scores(story, ((own_model(story, span), story.background) for span in story.spans), settings)


def own_model(story: Story, span: WordSpan) -> dict[str, float]:
    bag = story.bag(span)
    n_terms = sum(bag.values())
    return {term: count / n_terms for term, count in bag.items()}


def divergence_scores(story: Story, models: "Models", settings: Settings) -> list[float]:
    """Return −KL(D‖S), plus clarity if asked for. Each model comes with its terms' background probabilities."""
    n_terms = max(1, story.n_terms)
    entropy = -sum(count / n_terms * log(count / n_terms) for count in story.counts.values())
    floor = entropy + _background_likelihood(story) / n_terms
    return [
        floor
        + _likelihood_gain(story, own, background) / n_terms
        + CLARITY_WEIGHT * clarity(own, background, settings.clarity)
        for own, background in models
    ]


def clarity(own: dict[str, float], background: dict[str, float], direction: str) -> float:
    """Return the cross entropy with the background, less the sentence model's entropy.

    "forward" averages over the sentence model, which gives KL(S‖B). "reverse" averages over the
    background, and leaves out λ·H(B), which is the same for every sentence.
    """
    if direction == "none" or not own:
        return 0.0
    total = _REST * log(_REST) if direction == "forward" else -SMOOTHING * log(_REST)
    for term, share in own.items():
        usual = background[term]
        here, elsewhere = SMOOTHING * share + _REST * usual, _REST * usual
        if direction == "forward":
            total += here * log(here / usual) - elsewhere * log(_REST)
        else:
            total += (here - usual) * log(here) - (elsewhere - usual) * log(elsewhere)
    return total


def _background_likelihood(story: Story) -> float:
    return sum(count * log(_REST * story.background[term]) for term, count in story.counts.items())


def _likelihood_gain(story: Story, own: dict[str, float], background: dict[str, float]) -> float:
    return sum(
        story.counts[term] * log(1 + SMOOTHING * share / (_REST * background[term]))
        for term, share in own.items()
        if term in story.counts
    )
