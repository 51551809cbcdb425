"""Relevance models: a sentence is too short to estimate from, so like text in a collection fills it out.

All three have one form, Σ_c P(c) · P(w|c) · Π_{v∈S} P(v|c). They differ in what the components c are:
retrieved documents, topics, or the neighbourhoods of the sentence's own words.
"""

from collections.abc import Callable

import numpy as np

from airgist.analysis.ranking.arrays import Indices, Reals
from airgist.analysis.ranking.collection import Collection
from airgist.analysis.ranking.resources import Resources
from airgist.core.summary.methods.language import SMOOTHING, divergence_scores, own_model
from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan

N_RETRIEVED = 10
OWN_SHARE = 0.7  # of the sentence's own model in the mix
_MOST_TERMS = 100  # kept of a relevance model; the rest is close to the background


class _Query:
    """A sentence's terms, as far as the collection knows them."""

    def __init__(self, story: Story, span: WordSpan, collection: Collection) -> None:
        bag = {term: count for term, count in story.bag(span).items() if term in collection.columns}
        self.columns = [collection.columns[term] for term in bag]
        self.counts = np.array(list(bag.values()), float)
        self.odds = SMOOTHING / (1 - SMOOTHING) / np.array([story.background[term] for term in bag])

    def log_likelihoods(self, probabilities: Reals) -> Reals:
        """Return log Π_{v∈S} P(v|c), smoothed, less a constant. `probabilities` is components × the query's terms."""
        return np.log1p(probabilities * self.odds) @ self.counts


def rm(story: Story, settings: Settings, resources: Resources) -> list[float]:
    """Score by a relevance model whose components are retrieved documents."""
    collection, own = resources.archive.like(story), resources.archive.number_of(story)

    def model(query: _Query) -> Reals:
        documents, likelihoods = _retrieve(query, collection, own)
        return _posterior(likelihoods) @ collection.models[documents]

    return _scores(story, settings, collection, model)


def trm(story: Story, settings: Settings, resources: Resources) -> list[float]:
    """Score by a relevance model whose components are topics."""
    collection, own = resources.archive.like(story), resources.archive.number_of(story)
    mixes, words = collection.topics(settings.n_topics)

    def model(query: _Query) -> Reals:
        priors = mixes[_retrieve(query, collection, own)[0]].sum(axis=0)
        weights = _posterior(np.log(priors + 1e-30) + query.log_likelihoods(words[:, query.columns]))
        return weights.astype(np.float32) @ words if priors.any() else np.zeros(words.shape[1])

    return _scores(story, settings, collection, model)


def wrm(story: Story, settings: Settings, resources: Resources) -> list[float]:
    """Score by a relevance model whose components are the neighbourhoods of the sentence's words."""
    collection = resources.archive.like(story)
    columns = [collection.columns[term] for term in story.counts if term in collection.columns]
    neighbourhoods = collection.neighbourhoods(columns, settings.window, resources.archive.number_of(story))
    row_of = {column: row for row, column in enumerate(columns)}

    def model(query: _Query) -> Reals:
        near = neighbourhoods[[row_of[column] for column in query.columns]]
        return _posterior(np.log(query.counts) + query.log_likelihoods(near[:, query.columns].toarray())) @ near

    return _scores(story, settings, collection, model)


def _retrieve(query: _Query, collection: Collection, without: int | None) -> tuple[Indices, Reals]:
    """Return the documents likeliest to have said the sentence. One that shares no term is not retrieved."""
    shared = collection.models_by_term[query.columns]
    term = np.repeat(np.arange(len(query.columns)), np.diff(shared.indptr))
    gains = np.log1p(shared.data * query.odds[term]) * query.counts[term]
    likelihoods = np.bincount(shared.indices, gains, shared.shape[1])
    if without is not None:
        likelihoods[without] = 0
    best = np.argsort(-likelihoods, kind="stable")[: min(N_RETRIEVED, np.count_nonzero(likelihoods))]
    return best, likelihoods[best]


def _posterior(log_weights: Reals) -> Reals:
    weights = np.exp(log_weights - log_weights.max(initial=-np.inf))
    return weights / (weights.sum() or 1)


def _scores(
    story: Story, settings: Settings, collection: Collection, relevance: Callable[[_Query], Reals]
) -> list[float]:
    def mixed(span: WordSpan) -> tuple[dict[str, float], dict[str, float]]:
        query, own = _Query(story, span, collection), own_model(story, span)
        related = relevance(query) if query.columns else np.zeros(1)
        if not related.any():
            return own, story.background
        best = np.argpartition(-related, min(_MOST_TERMS, len(related) - 1))[:_MOST_TERMS]
        shares = (1 - OWN_SHARE) * related[best] / related[best].sum()
        model = {collection.terms[j]: share for j, share in zip(best.tolist(), shares.tolist(), strict=True) if share}
        background = {term: collection.background[term] for term in model}
        for term, share in own.items():
            model[term], background[term] = model.get(term, 0.0) + OWN_SHARE * share, story.background[term]
        return model, background

    return divergence_scores(story, map(mixed, story.spans), settings)
