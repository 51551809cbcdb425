"""Trains the head that finds where a presenter announces the subject, on model-written frames around real titles."""

from itertools import product
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from airgist.analysis.reader.billing import N_WEIGHTS, places
from airgist.analysis.reader.encoder import Encoder
from airgist_models.reader.corpus import TRAINABLE, training_set
from airgist_models.reader.material import store

_OCCASIONS = [
    "today",
    "this morning",
    "tonight",
    "this hour",
    "this week",
    "on today's show",
    "on today's program",
    "on the programme today",
    "today on the show",
    "today on the program",
    "this week on the podcast",
    "on the show this morning",
    "in this episode",
    "in today's episode",
    "on this week's show",
    "in this half hour",
    "on our show today",
    "in this report",
]
_PROMISES = [
    "we look at",
    "we're talking about",
    "we're going to talk about",
    "we ask",
    "we tell the story of",
    "we explore",
    "we find out",
    "we meet",
    "we hear about",
    "we will tell you about",
    "I want to talk about",
    "we're asking",
    "we take you to",
    "we examine",
    "we try to figure out",
    "we go inside",
    "we have the story of",
    "we investigate",
    "we bring you",
    "we visit",
    "we explain",
]
_FRAMES = [
    "this is the story of",
    "this is a story about",
    "it's a story about",
    "our subject today is",
    "our topic this hour is",
    "today's show is about",
    "today's episode is all about",
    "the question today is",
    "our story today is about",
    "I'm calling about",
    "the reason I'm calling is",
    "I wanted to ask you about",
    "we're here today to discuss",
    "the purpose of this meeting is",
    "today the story of",
    "today how",
    "today why",
    "our big story tonight is",
]
# These open in the same ways, and announce no subject, or that of some other talk.
_DECOYS = [
    "coming up after the break",
    "next week on the show",
    "tomorrow on the program",
    "later in the show",
    "last week on the show",
    "thanks for being on the show today",
    "today's show was produced by",
    "today's show is sponsored by",
    "that's our show for today",
    "today the government said",
    "today we announced",
    "today it is",
    "today there are",
    "this morning police said",
    "this week the company",
    "tonight will be",
    "today we have more than",
    "today they",
    "this morning I was",
    "this week we saw",
    "today you can",
]
_LINKS = ("", "", "", "and", "so", "well", "but")
_SUBJECT_OPENINGS = ("", "", "the", "how", "why", "what", "a", "how the", "the story of")
_N_EACH, _N_ORDINARY = 40, 10_000  # examples of each frame, and sentences of each set
_C = 0.5


def train(texts: Path, _: Encoder, rng: np.random.Generator) -> None:
    ordinary: list[str] = []
    for name in TRAINABLE:
        sentences = [sentence for document in training_set(texts, name) for sentence in document.sentences]
        ordinary += [sentences[i] for i in rng.permutation(len(sentences))[:_N_ORDINARY]]
    titles = [document.title or "" for document in training_set(texts, "wikinews")]
    titles += [heading for document in training_set(texts, "chapters") for _, heading in document.chapters or []]

    def filled(frame: str) -> str:
        return f"{rng.choice(_LINKS)} {frame} {rng.choice(_SUBJECT_OPENINGS)} {titles[rng.integers(len(titles))]}"

    # An occasion that names the show needs no promise: "On the show this morning, why rents keep rising."
    frames = [*_FRAMES, *(occasion for occasion in _OCCASIONS if len(occasion.split()) > 2)]
    billings = [filled(frame) for frame in frames * _N_EACH]
    billings += [filled(" ".join(pair)) for pair in product(_OCCASIONS * 2, _PROMISES)]
    others = ordinary + titles + [filled(frame) for frame in _DECOYS * _N_EACH]
    rows = sparse.lil_array((len(billings) + len(others), N_WEIGHTS))
    for k, text in enumerate(billings + others):
        rows[k, places(text)] = 1
    model = LogisticRegression(C=_C, max_iter=1000).fit(rows.tocsr(), np.arange(rows.shape[0]) < len(billings))
    store("billing", [model.coef_[0], model.intercept_[0]])
