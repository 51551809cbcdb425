"""Finds the sentence in which a presenter says what the talk is about: "This hour we ask why rents keep rising"."""

from collections.abc import Sequence

import numpy as np

from airgist.analysis.reader.heads import arrays, probability
from airgist.analysis.reader.sentence import Sentence
from airgist.analysis.reader.wording import rows_of
from airgist.audio import Floats
from airgist.core.text.words import VAGUE

N_WEIGHTS = 1 << 13
_OPENING_WORDS = 9
_FULL_TERMS = 5  # with fewer content words, it names no subject or only hints at one


def billing_chances(story: Sequence[Sentence]) -> Floats:
    """Return for each sentence the probability that it announces the subject, lessened if it holds few words of one."""
    weights, bias = arrays("billing")
    odds = [weights[places(sentence.transcript.quote(*sentence.span))].sum() + bias for sentence in story]
    n_terms = [sum(1 for i in s.transcript.content(*s.span) if not s.transcript.flags[i] & VAGUE) for s in story]
    return probability(np.array(odds)) * np.minimum(1, np.array(n_terms, np.float32) / _FULL_TERMS)


def places(text: str) -> list[int]:
    """Return which weights a sentence's opening words and pairs of words call on."""
    return sorted({row % N_WEIGHTS for row in rows_of(" ".join(text.split()[:_OPENING_WORDS]))})
