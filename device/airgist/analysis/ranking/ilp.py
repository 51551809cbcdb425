"""The set of sentences that covers the most weighted concepts within the budget, by integer programming."""

from collections import Counter
from itertools import pairwise

import numpy as np
from scipy import optimize, sparse

from airgist.analysis.ranking.arrays import Reals
from airgist.analysis.ranking.resources import Resources
from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story
from airgist.quiet import silenced

_TIME_LIMIT_S = 2.0  # for each story; past it, the best set found so far stands
_MOST_CANDIDATES = 120
_FEWEST_WORDS = 8
_TIE_BREAK = 1e-3  # of sets that cover as much, the denser wins


def ilp(story: Story, _: Settings, resources: Resources) -> Reals:
    """Score the chosen sentences above 1, and the rest below.

    Concepts are terms and pairs of terms, weighted by how many other sentences hold them.
    Within and outside the set, order is by concepts for each word.
    """
    held = [{*terms, *pairwise(terms)} for terms in map(story.terms, story.spans)]
    weights = Counter(concept for concepts in held for concept in concepts)
    lengths = np.array([max(stop - first, _FEWEST_WORDS) for first, stop in story.spans])
    density = np.array([sum(weights[concept] - 1 for concept in concepts) for concepts in held]) / lengths
    scores = density / (density.max() + 1)
    candidates = np.argsort(-density, kind="stable")[:_MOST_CANDIDATES]
    concepts = sorted({concept for i in candidates for concept in held[i] if weights[concept] > 1}, key=str)
    if not concepts:
        return scores

    # The variables: whether each candidate is taken, then whether each concept is covered.
    holds = sparse.csr_array([[float(concept in held[i]) for i in candidates] for concept in concepts])
    covering = sparse.hstack([-holds, sparse.identity(len(concepts))])
    budget = max(resources.share * story.n_words, lengths[candidates[0]])
    with silenced(1):  # HiGHS prints stray debugging lines, which would land among the results
        solution = optimize.milp(
            np.concatenate([-_TIE_BREAK * scores[candidates], [1 - weights[concept] for concept in concepts]]),
            integrality=np.arange(covering.shape[1]) < len(candidates),
            bounds=optimize.Bounds(0, 1),
            constraints=[
                optimize.LinearConstraint(covering, ub=0),
                optimize.LinearConstraint(np.pad(lengths[candidates], (0, len(concepts))), ub=budget),
            ],
            options={"time_limit": _TIME_LIMIT_S},
        )
    if solution.x is not None:
        scores[candidates] += solution.x[: len(candidates)].round()
    return scores
