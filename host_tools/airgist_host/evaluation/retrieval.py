"""Measures how well a story can be found again from some part of its words."""

from collections import Counter
from math import log
from statistics import fmean

from airgist.core.text.words import FUNCTION
from airgist.lexicon.words import make_word

_K1, _B = 1.2, 0.75  # BM25's usual constants


def reciprocal_and_mean_rank(queries: list[str], texts: list[str]) -> tuple[float, float]:
    """Rank text i for query i by BM25, where texts that tie with it share their places. Return the two means."""
    bags = [Counter(_terms(text)) for text in texts]
    mean_length = fmean(bag.total() for bag in bags) or 1
    postings: dict[str, list[tuple[int, float]]] = {}
    for i, bag in enumerate(bags):
        for term, count in bag.items():
            weight = count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * bag.total() / mean_length))
            postings.setdefault(term, []).append((i, weight))
    ranks = []
    for wanted, query in enumerate(queries):
        scores = [0.0] * len(texts)
        for term in dict.fromkeys(_terms(query)):
            holders = postings.get(term, [])
            for i, weight in holders:
                scores[i] += weight * log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        ranks.append(sum(score > scores[wanted] for score in scores) + (1 + scores.count(scores[wanted])) / 2)
    return fmean(1 / rank for rank in ranks), fmean(ranks)


def _terms(text: str) -> list[str]:
    return [word.stem for word in map(make_word, text.split()) if word.stem and not word.flags & FUNCTION]
