"""A collection of documents as sparse counts, with the models that are learnt from it."""

from functools import cached_property

import numpy as np
from scipy import sparse

from airgist.analysis.ranking.arrays import Indices, Reals
from airgist.core.summary.story import Story

_EM_ROUNDS = 20
_COUNTS_AT_ONCE = 20_000  # bounds the memory of a round
_MOST_FITTED_COUNTS = 400_000  # the topics are fitted on the latest documents that hold this many


class Collection:
    def __init__(self, documents: list[Story]) -> None:
        self.background = {term: p for document in documents for term, p in document.background.items()}
        self.terms = list(self.background)
        self.columns = {term: j for j, term in enumerate(self.terms)}
        sequences = [[self.columns[term] for span in d.spans for term in d.terms(span)] for d in documents]
        self._running_terms = np.array([j for sequence in sequences for j in sequence], np.int32)
        self._running_documents = np.repeat(np.arange(len(documents), dtype=np.int32), list(map(len, sequences)))
        self.counts = self._tally(self._running_documents, self._running_terms, len(documents))
        self._topics: dict[int, tuple[Reals, Reals]] = {}

    @cached_property
    def models(self) -> sparse.csr_array:
        """Return a row for each document, which holds its P(w|d), unsmoothed."""
        return by_row(self.counts)

    @cached_property
    def models_by_term(self) -> sparse.csr_array:
        return self.models.T.tocsr()

    def topics(self, n_topics: int) -> tuple[Reals, Reals]:
        """Return P(T|d) and P(w|T), fitted by EM (probabilistic latent semantic analysis)."""
        if n_topics not in self._topics:
            rng = np.random.default_rng(0)
            first = min(
                int(np.searchsorted(self.counts.indptr, self.counts.nnz - _MOST_FITTED_COUNTS)),
                self.counts.shape[0] - 1,
            )
            words = by_row(rng.random((n_topics, len(self.terms)), np.float32) + 1)
            mixes, words = _fit_topics(self.counts[first:], words, _EM_ROUNDS)
            if first:  # earlier documents get their mixes of the same topics
                mixes = np.vstack([by_row(self.counts[:first] @ by_row(words.T)), mixes])
            self._topics[n_topics] = mixes, words
        return self._topics[n_topics]

    def neighbourhoods(self, columns: list[int], window: int, without: int | None) -> sparse.csr_array:
        """Return P(w|M_u) for these terms u: the terms within the window around each use of u."""
        row_of = np.full(len(self.terms), -1)
        row_of[columns] = np.arange(len(columns))
        uses = np.flatnonzero((row_of[self._running_terms] >= 0) & (self._running_documents != without))
        counts = sparse.csr_array((len(columns), len(self.terms)), dtype=np.float32)
        for offset in range(-(window // 2), window // 2 + 1):
            inside = uses[(uses + offset >= 0) & (uses + offset < len(self._running_terms))]
            inside = inside[self._running_documents[inside + offset] == self._running_documents[inside]]
            counts += self._tally(
                row_of[self._running_terms[inside]], self._running_terms[inside + offset], len(columns)
            )
        return by_row(counts)

    def _tally(self, rows: Indices, columns: Indices, n_rows: int) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(n_rows, len(self.terms)))


def by_row(matrix: "Reals | sparse.csr_array") -> sparse.csr_array:
    """Scale each row to sum to 1, or leave it at 0. A dense matrix stays dense."""
    scaled = matrix * (1 / (matrix.sum(axis=1) + np.float32(1e-20)))[:, None]
    return scaled.tocsr() if sparse.issparse(scaled) else scaled


def _fit_topics(counts: sparse.csr_array, words: Reals, n_rounds: int) -> tuple[Reals, Reals]:
    mixes = np.full((counts.shape[0], len(words)), 1 / len(words), np.float32)
    pieces = np.array_split(np.arange(counts.nnz), counts.nnz // _COUNTS_AT_ONCE + 1)
    rows, ratios = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)), counts.copy()
    for _ in range(n_rounds):
        by_term = np.ascontiguousarray(words.T)
        expected = [np.einsum("ik,ik->i", mixes[rows[piece]], by_term[counts.indices[piece]]) for piece in pieces]
        ratios.data = counts.data / (np.concatenate(expected) + np.float32(1e-20))
        mixes, words = by_row(mixes * (ratios @ by_term)), by_row(words * (ratios.T @ mixes).T)
    return mixes, words
