"""Turns the text sets' documents into sentences for the heads that find stories and quotes, and stores those heads."""

from collections.abc import Sequence

import numpy as np

from airgist.analysis.reader import heads
from airgist.analysis.reader.encoder import Encoder
from airgist.analysis.reader.sentence import Sentence
from airgist.audio import Floats
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript
from airgist.lexicon.words import make_word

# One document in so many is used of each set, which is enough and keeps the encoding to a few minutes.
STEPS = {"wikinews": 1, "interviews": 5, "chapters": 3, "meetings": 3}


def sentences_of(texts: Sequence[str], encoder: Encoder) -> list[Sentence]:
    return with_vectors(texts, encoder.encode(texts))


def with_vectors(texts: Sequence[str], vectors: Sequence[Floats] | Floats) -> list[Sentence]:
    transcript, spans = Transcript(), []
    for text in texts:
        first = len(transcript)
        for word in text.split():
            transcript.append(make_word(word))
        spans.append(WordSpan(first, len(transcript)))
    return [Sentence(transcript, span, vector) for span, vector in zip(spans, vectors, strict=True)]


def store(name: str, arrays: Sequence[Floats]) -> None:
    """Write a head into the package, where the heads trained after it will find it."""
    np.savez(heads.path_of(name), *(np.asarray(array, np.float32) for array in arrays))
    heads.arrays.cache_clear()


def layer(weights: Floats, bias: Floats | float) -> Floats:
    """Return one layer of a `Head`."""
    return np.vstack([weights.reshape(len(weights), -1), bias])
