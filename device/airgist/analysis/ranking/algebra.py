"""The methods that work on a story's term-by-sentence matrix."""

import numpy as np

from airgist.analysis.ranking.arrays import Reals
from airgist.analysis.ranking.resources import Resources
from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story

_DAMPING = 0.85
_LEAST_SIMILARITY = 0.1  # for an edge in LexRank's graph
_ROUNDS = 60  # 0.85 to this power is below 1e-4
_FEWEST_TOPICS = 2
_NEGLIGIBLE = 1e-6


def lsa(story: Story, _: Settings, __: Resources) -> Reals:
    """Score by latent semantic analysis: a sentence's cosine with its story, among the story's main topics."""
    sentences, whole = _matrix(story)
    # From the small Gram matrix: its eigenvectors are the left singular vectors.
    squares, left = np.linalg.eigh(sentences @ sentences.T)
    kept = np.argsort(-squares)[: max(_FEWEST_TOPICS, round(len(sentences) ** 0.5))]
    kept = kept[squares[kept] > _NEGLIGIBLE]
    topics = sentences.T @ left[:, kept] / np.sqrt(squares[kept])
    sentences, whole = sentences @ topics, whole @ topics
    return sentences @ whole / (np.linalg.norm(sentences, axis=1) * np.linalg.norm(whole) + _NEGLIGIBLE)


def mrw(story: Story, _: Settings, __: Resources) -> Reals:
    """Score by a Markov random walk among the sentences, which follows their similarities."""
    return _stationary(_similarities(story))


def lexrank(story: Story, _: Settings, __: Resources) -> Reals:
    """Score by the same walk, with every edge that is strong enough counted alike."""
    return _stationary((_similarities(story) > _LEAST_SIMILARITY).astype(np.float32))


def _matrix(story: Story) -> tuple[Reals, Reals]:
    """Return unit TF-IDF vectors of the sentences, and of the story."""
    columns = {term: j for j, term in enumerate(story.counts)}
    rows = np.zeros((len(story.spans) + 1, len(columns)), np.float32)
    for row, bag in zip(rows, [*map(story.bag, story.spans), story.counts], strict=True):
        for term, weight in story.vector(bag).items():
            row[columns[term]] = weight
    return rows[:-1], rows[-1]


def _similarities(story: Story) -> Reals:
    sentences, _ = _matrix(story)
    similarities = sentences @ sentences.T
    np.fill_diagonal(similarities, 0)
    return similarities


def _stationary(edges: Reals) -> Reals:
    """Return where a walk spends its time, if it follows edges by their weight and now and then jumps anywhere."""
    steps = edges / (edges.sum(axis=1, keepdims=True) + 1e-12)
    weights = np.full(len(edges), 1 / len(edges), np.float32)
    for _ in range(_ROUNDS):
        weights = _DAMPING * (weights @ steps)
        weights += (1 - weights.sum()) / len(edges)
    return weights
