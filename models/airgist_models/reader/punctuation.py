"""Trains the head that gives case and sentence marks, on punctuated text with both taken away."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from airgist.analysis.reader import punctuation
from airgist.analysis.reader.encoder import Encoder
from airgist.analysis.reader.punctuation import (
    ALL_CAPITALS,
    CAPITAL,
    COMMA,
    END,
    N_OUTPUTS,
    QUESTION,
    Head,
    word_features,
)
from airgist.audio import Flags
from airgist.core.text.sentences import ending
from airgist.core.text.words import bare
from airgist_models.reader.corpus import training_set
from airgist_models.reader.examples import written_items

_N_WORDS = {"interviews": 330_000, "chapters": 130_000, "wikinews": 130_000, "meetings": 30_000}
_PASSAGE_SENTENCES = 40
_N_HIDDEN = 192
_N_PASSES, _STEPS_A_PASS, _BATCH = 4, 30, 512
_PENALTY = 0.01


def train(texts: Path, encoder: Encoder, rng: np.random.Generator) -> None:
    passages = [item.sentences for item in written_items()]
    for name, n_words in _N_WORDS.items():
        passages += _passages(texts, name, n_words, rng)
    targets = np.concatenate([targets_of(passage) for passage in passages])
    pieces = (rows for passage in passages for rows in word_features(encoder, " ".join(passage).split()))
    features = np.concatenate([rows.astype(np.float16) for rows in pieces])
    head = _fit(features, targets, rng)
    np.savez_compressed(punctuation.WEIGHTS, **{name: a.astype(np.float16) for name, a in head._asdict().items()})


def _fit(features: NDArray[np.float16], targets: Flags, rng: np.random.Generator) -> Head:
    """Return the mean of the weights over the last pass, which does better than where they stop."""
    generator = np.random.RandomState(rng.integers(1 << 31))  # given a number, each call would start from it again
    network = MLPClassifier((_N_HIDDEN,), alpha=_PENALTY, batch_size=_BATCH, random_state=generator)
    for _ in range(_N_PASSES):
        steps = []
        for rows in np.array_split(rng.permutation(len(targets)), _STEPS_A_PASS):
            network.partial_fit(features[rows].astype(np.float32), targets[rows], classes=range(N_OUTPUTS))
            layers = zip(network.coefs_, network.intercepts_, strict=True)
            steps.append([array.copy() for layer in layers for array in layer])
    return Head(*(np.mean(arrays, axis=0) for arrays in zip(*steps, strict=True)))


def targets_of(sentences: Sequence[str]) -> Flags:
    """Return a row for each word, with a column for each of the head's outputs."""
    rows = []
    for words in map(str.split, sentences):
        for i, word in enumerate(words):
            row, letters = [False] * N_OUTPUTS, bare(word)
            row[END] = i == len(words) - 1 and bool(ending(word))
            row[QUESTION] = row[END] and ending(word) == "?"
            row[COMMA] = word[-1] in ",;:"
            row[CAPITAL] = i > 0 and letters[:1].isupper()  # a sentence's first word gets its capital by rule
            row[ALL_CAPITALS] = len(letters) > 1 and letters.isupper()
            rows.append(row)
    return np.array(rows, bool).reshape(-1, N_OUTPUTS)


def _passages(texts: Path, name: str, n_words: int, rng: np.random.Generator) -> Iterator[list[str]]:
    """Yield passages of a set at random, until they hold so many words."""
    passages = [
        document.sentences[first : first + _PASSAGE_SENTENCES]
        for document in training_set(texts, name)
        for first in range(0, len(document.sentences), _PASSAGE_SENTENCES)
    ]
    for i in rng.permutation(len(passages)):
        yield passages[i]
        n_words -= sum(len(sentence.split()) for sentence in passages[i])
        if n_words <= 0:
            return
