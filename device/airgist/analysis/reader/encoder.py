"""Runs all-MiniLM-L6-v2 in int8: sentences in, a unit vector each out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from airgist.analysis.reader.wordpiece import WordPiece
from airgist.audio import Floats
from airgist.recognition.catalogue import READER, obtain_companion
from airgist.recognition.embeddings import read_embeddings
from airgist.recognition.engine import naming_damage
from airgist.recognition.runtime import Session, is_saturating, open_session

WIDTH = 384
N_LAYERS = 6
N_TOKENS = 30522  # in the vocabulary
MOST_TOKENS = 126  # at once, between the opening and closing tokens; the model was trained on no more
_ROW_BYTES = 2 * WIDTH


class Encoder:
    """Each sentence is run by itself, so its vector does not depend on the others. It takes one thread."""

    def __init__(self, folder: Path) -> None:
        with naming_damage(folder / "vocab.txt") as file:
            vocabulary = file.read_text("utf-8").removesuffix("\n").split("\n")
            if len(vocabulary) != N_TOKENS:
                raise EOFError
            self._spelling = WordPiece(vocabulary)
        with naming_damage(folder / "embeddings.f16") as self._table:
            if self._table.stat().st_size != N_TOKENS * _ROW_BYTES:
                raise EOFError
        self._front = _open(folder / "front.onnx")
        self._layers = [_open(folder / f"layer{layer}.onnx") for layer in range(N_LAYERS)]

    def encode(self, sentences: Sequence[str]) -> Floats:
        """Return a row of `WIDTH` for each sentence. A long sentence is read whole, in pieces."""
        vectors = np.zeros((len(sentences), WIDTH), np.float32)
        for vector, sentence in zip(vectors, sentences, strict=True):
            tokens = self.tokens(sentence)
            n_pieces = max(1, -(-len(tokens) // MOST_TOKENS))
            for piece in np.array_split(tokens, n_pieces):
                vector += self.states(piece.tolist()).sum(axis=0)
            vector /= np.linalg.norm(vector)
        return vectors

    def tokens(self, text: str) -> list[int]:
        return self._spelling.tokens(text)

    def states(self, tokens: list[int], n_layers: int = N_LAYERS) -> Floats:
        """Return the states after `n_layers` of an opening token, these (`MOST_TOKENS` at most) and a closing one."""
        states = read_embeddings(self._table, [self._spelling.opening, *tokens, self._spelling.closing], WIDTH)
        for session in (self._front, *self._layers[:n_layers]):
            (states,) = session.run(None, {"states": states})
        return states


def open_encoder() -> Encoder:
    """Open the reader's encoder, fetching and building it first if need be."""
    return Encoder(obtain_companion(READER))


def _open(path: Path) -> Session:
    with naming_damage(path):
        return open_session(path, 1, is_saturating())
