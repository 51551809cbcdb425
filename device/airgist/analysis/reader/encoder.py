"""Runs all-MiniLM-L6-v2 in int8: sentences in, a unit vector each out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from pathlib import Path

import numpy as np

from airgist.analysis.reader.wordpiece import WordPiece
from airgist.audio import Floats
from airgist.audio.vectors import unit
from airgist.recognition.catalogue import READER, obtain_companion
from airgist.recognition.embeddings import read_embeddings
from airgist.recognition.engine import naming_damage
from airgist.recognition.runtime import Session, is_saturating, open_session

WIDTH = 384
N_LAYERS = 6
N_TOKENS = 30522  # in the vocabulary
MOST_TOKENS = 126  # at once, between the opening and closing tokens; the model was trained on no more
_ROW_BYTES = 2 * WIDTH
_GROUP_SENTENCES = 12  # that one thread takes at a time


class Encoder:
    """Each sentence is run by itself, so its vector does not depend on the others."""

    def __init__(self, folder: Path, n_threads: int = 1) -> None:
        self._n_threads = n_threads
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
        groups = [sentences[i : i + _GROUP_SENTENCES] for i in range(0, len(sentences), _GROUP_SENTENCES)]
        with ThreadPoolExecutor(self._n_threads) as pool:
            mapped = pool.map if self._n_threads > 1 and len(groups) > 1 else map
            return np.vstack([np.zeros((0, WIDTH), np.float32), *mapped(self._vectors, groups)])

    def tokens(self, text: str) -> list[int]:
        return self._spelling.tokens(text)

    def states(self, tokens: list[int], n_layers: int = N_LAYERS) -> Floats:
        """Return the states after `n_layers` of an opening token, these (`MOST_TOKENS` at most) and a closing one."""
        return self._all_states([tokens], n_layers)[0]

    def _vectors(self, sentences: Sequence[str]) -> Floats:
        pieces = [
            (i, piece.tolist())
            for i, tokens in enumerate(map(self.tokens, sentences))
            for piece in np.array_split(tokens, max(1, ceil(len(tokens) / MOST_TOKENS)))
        ]
        sums = np.zeros((len(sentences), WIDTH), np.float32)
        for (i, _), states in zip(pieces, self._all_states([tokens for _, tokens in pieces], N_LAYERS), strict=True):
            sums[i] += states.sum(axis=0)
        return unit(sums)

    def _all_states(self, pieces: list[list[int]], n_layers: int) -> list[Floats]:
        """Take every piece through a layer before the next, so that its weights stay in the processor's cache."""
        opening, closing = self._spelling.opening, self._spelling.closing
        states = [read_embeddings(self._table, [opening, *tokens, closing], WIDTH) for tokens in pieces]
        for session in (self._front, *self._layers[:n_layers]):
            states = [session.run(None, {"states": own})[0] for own in states]
        return states


def open_encoder() -> Encoder:
    """Open the reader's encoder, fetching and building it first if need be."""
    return Encoder(obtain_companion(READER))


def _open(path: Path) -> Session:
    with naming_damage(path):
        return open_session(path, 1, is_saturating())
