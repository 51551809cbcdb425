"""Tells what kind of talk each sentence is.

Each sentence is scored by its vector and its wording, and again in the light of its neighbours. The sound and the
owner's marks are added. The kinds are then read as a chain that seldom changes, except at a pause.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.context import REACH, fullness, in_context
from airgist.analysis.reader.wording import row_weight, rows_of
from airgist.audio import Flags, Floats


class Kind(StrEnum):
    ADVERT = "advert"  # or a trailer, or an appeal
    PATTER = "patter"  # greetings, idents, hand-overs and the number to call
    TRAFFIC = "traffic"
    WEATHER = "weather"
    NEWS = "news"
    TALK = "talk"


class Evidence(NamedTuple):
    """What the sound says of a sentence. The defaults say nothing."""

    pause_s: float = 0.0  # before it
    music_share: float = 0.0  # of it that is over music
    repeat_share: float = 0.0  # of it that has been aired before


class Marks(NamedTuple):
    """The sentences that the owner has marked. Of two that are equally like a sentence, the later counts."""

    vectors: Floats
    is_advert: Flags


class Heads(NamedTuple):
    by_wording: Floats  # each of these has a column for each class
    by_vector: Floats
    bias: Floats
    by_context: Floats
    context_bias: Floats


WEIGHTS = Path(__file__).with_name("kinds.npz")
# The last class is warnings and recalls. They are news, but learnt apart because they urge, as adverts do.
CLASSES = (*Kind, Kind.NEWS)
ADVERT, PATTER, WARNING = CLASSES.index(Kind.ADVERT), CLASSES.index(Kind.PATTER), len(CLASSES) - 1
_REPORTS = [i for i, kind in enumerate(CLASSES) if kind not in (Kind.ADVERT, Kind.PATTER, Kind.TALK)]

_SCORE_RANGE = (-7, 7)  # in log odds; beyond it, one sentence would outvote a passage
_USUAL_SCORE = -2
_BLOCK = 512  # sentences worked on at once, which bounds the memory

# Chosen on cross-validated examples and on half of the podcasts with adverts.
_LEANINGS = np.array([1.5, 0.5, 0, 0, 0, 0, 1.0])  # added to each class's log probability
_TRUST = 0.5  # neighbours' probabilities rest on the same words, so each counts for less
_CHANGE = 0.02  # the chance that a new item begins with a sentence

# Set by judgement, as no recording with adverts may be trained on.
_CHANGE_AT_PAUSE = 0.3
_PAUSE_S = (0.7, 2.0)  # over which the chance rises to that
_MUSIC, _REPEAT = 1.0, 1.5  # added to an advert's log probability, as far as the words are not a report's
_LIKE_MARK = (0.65, 0.85)  # the cosines over which a mark comes to count in full
_MARK = 25.0  # added or taken away for a sentence that is like a marked one
_FEWEST_MARKED_WORDS = 4  # a shorter sentence, such as "Thank you.", could be anywhere


def judge(
    sentences: Sequence[str],
    vectors: Floats,
    evidence: Sequence[Evidence] | None = None,
    marks: Marks | None = None,
) -> list[Kind]:
    """Return the kind of each sentence of a stretch of talk. Time and memory grow linearly."""
    if not sentences:
        return []
    heads = shipped_heads()
    return decide(heads, sentence_scores(heads, sentences, vectors), vectors, count_words(sentences), evidence, marks)


@cache
def shipped_heads() -> Heads:
    with np.load(WEIGHTS) as arrays:
        return Heads(**{name: array.astype(np.float32) for name, array in arrays.items()})


def count_words(sentences: Sequence[str]) -> Floats:
    return np.array([len(sentence.split()) for sentence in sentences], np.float32)


def sentence_scores(heads: Heads, sentences: Sequence[str], vectors: Floats) -> Floats:
    """Return each class's log odds for each sentence by itself, against what is usual."""
    logits = vectors @ heads.by_vector + heads.bias
    for row, sentence in zip(logits, sentences, strict=True):
        rows = rows_of(sentence)
        row += heads.by_wording[rows].sum(axis=0) * row_weight(len(rows))
    chances = np.clip(_softmax(logits), 1e-6, 1 - 1e-6)
    return np.clip(np.log(chances / (1 - chances)), *_SCORE_RANGE) - _USUAL_SCORE


def decide(
    heads: Heads,
    scores: Floats,
    vectors: Floats,
    n_words: Floats,
    evidence: Sequence[Evidence] | None = None,
    marks: Marks | None = None,
) -> list[Kind]:
    """Return the kinds of sentences that have been scored by themselves."""
    pauses_s, music, repeats = np.array(evidence or [Evidence()] * len(scores), np.float32).T
    logits = _logits_in_context(heads, scores, vectors, n_words) + _LEANINGS
    unlike_report = 1 - _softmax(logits)[:, _REPORTS].sum(axis=1)
    logits[:, ADVERT] += (_MUSIC * music + _REPEAT * repeats) * unlike_report
    logits *= _TRUST * np.sqrt(fullness(n_words))[:, None]
    if marks is not None and len(marks.vectors):
        verdicts = _MARK * _likeness_to_marks(vectors, marks) * (n_words >= _FEWEST_MARKED_WORDS)
        logits[:, ADVERT] += verdicts
        logits[:, PATTER] += np.minimum(verdicts, 0)  # what the owner wants to see must not be hidden as patter
    chances = _chain(_softmax(logits), np.interp(pauses_s, _PAUSE_S, (_CHANGE, _CHANGE_AT_PAUSE)))
    return [CLASSES[i] for i in chances.argmax(axis=1)]


def _logits_in_context(heads: Heads, scores: Floats, vectors: Floats, n_words: Floats) -> Floats:
    blocks = []
    for first in range(0, len(scores), _BLOCK):
        wider = slice(max(0, first - REACH), first + _BLOCK + REACH)
        features = in_context(scores[wider], vectors[wider], n_words[wider])[first - wider.start :][:_BLOCK]
        blocks.append(features @ heads.by_context + heads.context_bias)
    return np.concatenate(blocks)


def _likeness_to_marks(vectors: Floats, marks: Marks) -> Floats:
    """Return up to 1 for a sentence whose nearest mark is an advert, and down to -1 where it is not."""
    latest_first, signs = marks.vectors[::-1], np.where(marks.is_advert[::-1], 1, -1)
    blocks = []
    for first in range(0, len(vectors), _BLOCK):
        cosines = (vectors[first : first + _BLOCK] @ latest_first.T).round(3)
        blocks.append(signs[cosines.argmax(axis=1)] * np.interp(cosines.max(axis=1), _LIKE_MARK, (0, 1)))
    return np.concatenate(blocks)


def _chain(likelihoods: Floats, changes: Floats) -> Floats:
    """Return each class's chance at each step given all the steps, by the forward-backward algorithm."""
    n_steps, n_classes = likelihoods.shape
    chances = np.empty_like(likelihoods)
    forward = np.full(n_classes, 1 / n_classes)
    for step in range(n_steps):
        forward = (forward * (1 - changes[step]) + changes[step] / n_classes) * likelihoods[step]
        chances[step] = forward = forward / forward.sum()
    backward = np.ones(n_classes)
    for step in range(n_steps - 1, 0, -1):
        backward = backward * likelihoods[step]
        backward = backward / backward.sum() * (1 - changes[step]) + changes[step] / n_classes
        chances[step - 1] *= backward
    return chances / chances.sum(axis=1, keepdims=True)


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
