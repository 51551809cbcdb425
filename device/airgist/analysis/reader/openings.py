"""Finds the sentences at which stories start, looking only a bounded way ahead."""

import numpy as np

from airgist.analysis.reader.gaps import NEAR_WORDS, RIVAL_WORDS, Places, Talk
from airgist.analysis.reader.heads import head, probability
from airgist.audio import Floats
from airgist.core.summary.boundaries import FEWEST_WORDS, MOST_WORDS

SURE = 0.45  # chosen on joined talk, between missed cuts and needless ones
# Talk digresses, and a piece of it under a minute and a half is seldom a story. The costs are in log odds.
DIGRESSION_COST, SCRAP_COST, _SCRAP_WORDS = 0.2, 2.0, 220
_GAPS_AT_ONCE = 32


def find_openings(talk: Talk, evidence: Floats) -> list[int]:
    """Return each story's first sentence.

    `evidence` is what else is known of a story starting at each sentence, in log odds. Infinity settles it.
    """
    openings = [0]
    while (opening := _next_opening(talk, evidence, openings[-1])) < len(talk):
        openings.append(opening)
    return openings


def _next_opening(talk: Talk, evidence: Floats, opening: int) -> int:
    """Return the first gap that is the likeliest of those near it, if together they are likely enough."""
    offsets = talk.offsets[:-1]
    chances = np.zeros(len(talk), np.float32)
    n_judged = opening + 1
    for gap in range(opening + 1, len(talk)):
        if evidence[gap] == np.inf or talk.offsets[gap + 1] - offsets[opening] > MOST_WORDS:
            return gap
        first, stop, horizon = np.searchsorted(offsets, offsets[gap] + np.array([-NEAR_WORDS, NEAR_WORDS, RIVAL_WORDS]))
        while n_judged < horizon:
            gaps = np.arange(n_judged, min(len(talk), n_judged + _GAPS_AT_ONCE))
            chances[gaps] = _chances(talk, opening, gaps, evidence[gaps])
            n_judged += len(gaps)
        if talk.is_conversation[gap - 1 : gap + 1].all():  # the last words of some talk are no story of their own
            rivals = chances[gap:horizon]
        elif chances[gap] >= SURE:  # one further on may be the start of the item after
            rivals = chances[gap : np.searchsorted(offsets, offsets[gap] + FEWEST_WORDS)]
        else:
            rivals = chances[gap:stop]
        if chances[gap] == rivals.max() > 0 and chances[first:stop].sum() >= SURE:
            return gap
    return len(talk)


def _chances(talk: Talk, opening: int, gaps: Places, evidence: Floats) -> Floats:
    """Return the probability that the story which starts at `opening` ends at each gap."""
    offsets = talk.offsets
    shorter_side = np.minimum(offsets[gaps] - offsets[opening], offsets[-1] - offsets[gaps])
    talk_costs = np.where(shorter_side < _SCRAP_WORDS, SCRAP_COST, DIGRESSION_COST)
    costs = np.where(talk.is_conversation[gaps - 1] & talk.is_conversation[gaps], talk_costs, 0)
    odds = head("openings")(talk.features(opening, gaps)) + evidence - costs
    return np.where(shorter_side >= FEWEST_WORDS, probability(odds), 0)
