"""Trains the heads that tell the kinds of talk, and prints how they do on examples that they did not see."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from airgist.analysis.reader import kinds
from airgist.analysis.reader.chain import Doubles, posterior
from airgist.analysis.reader.encoder import Encoder
from airgist.analysis.reader.kinds import ADVERTS, CLASSES, WITHIN_ITEM, ChainHead, Kind, SentenceHead, fullness
from airgist.analysis.reader.wording import N_ROWS, row_weight, rows_of
from airgist.audio import Flags, Floats
from airgist_models.reader.examples import Example, classes_of, garbled, real_excerpts, written_items
from airgist_models.reader.schedule import schedule

Integers = NDArray[np.int64]
_N_FOLDS = 5
_N_SEGMENTS = 1500  # of the made-up broadcast
_CHAIN_LENGTH = 50  # in sentences
# Chosen on half of the podcasts with adverts.
_WORDING_C, _VECTOR_C = 3.0, 0.7
_SCORE_PENALTY, _CHAIN_PENALTY, _LEAST_VARIANCE = 100.0, 0.01, 0.3
_WRITTEN_WEIGHT = 1.5  # each is there twice, as written and garbled
_KIND_WEIGHTS = {
    Kind.ADVERT: 1.0,
    Kind.PATTER: 1.5,
    Kind.TRAFFIC: 2.0,
    Kind.WEATHER: 2.0,
    Kind.NEWS: 1.5,
    Kind.TALK: 1.5,
}
_PLAIN_EXCERPT_WEIGHT = 0.5  # they are many, and nobody has read them


class Table(NamedTuple):
    """Has a row for each sentence of the examples."""

    sentences: list[str]
    vectors: Floats
    n_words: Floats
    wording: sparse.csr_matrix
    example: Integers
    classes: Integers
    weights: Floats


def train(texts: Path, encoder: Encoder, rng: np.random.Generator) -> None:
    written = written_items()
    examples = written + real_excerpts(texts, rng) + garbled(written, rng)
    table = _tabulate(examples, encoder)
    scores = _unseen_scores(examples, table)
    chain_head = _fit_chain(table, scores, _broadcast(examples, table, rng))
    sentence_head = _fit_sentences(table, np.ones(len(scores), bool))
    arrays = sentence_head._asdict() | chain_head._asdict()
    np.savez_compressed(kinds.WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})

    rows = _broadcast(examples, table, rng)
    found = kinds.likeliest(kinds.chances(chain_head, scores[rows], table.vectors[rows], table.n_words[rows]))
    _print_confusion([examples[i] for i in table.example[rows]], found, table.n_words[rows])


def _tabulate(examples: Sequence[Example], encoder: Encoder) -> Table:
    sentences = [sentence for example in examples for sentence in example.sentences]
    example = np.repeat(np.arange(len(examples)), [len(example.sentences) for example in examples])
    rows = [rows_of(sentence) for sentence in sentences]
    lengths = [len(row) for row in rows]
    values = np.repeat([row_weight(length) for length in lengths], lengths)
    columns = [column for row in rows for column in row]
    wording = sparse.csr_matrix((values, columns, np.cumsum([0, *lengths])), (len(rows), N_ROWS), np.float32)
    classes = np.concatenate([classes_of(example) for example in examples])
    n_words = kinds.count_words(sentences)
    weights = np.array([_weight(e) for e in examples], np.float32)[example] * fullness(n_words)
    return Table(sentences, encoder.encode(sentences), n_words, wording, example, classes, weights)


def _weight(example: Example) -> float:
    if example.is_written:
        return _WRITTEN_WEIGHT * _KIND_WEIGHTS[example.kind]
    return _PLAIN_EXCERPT_WEIGHT if example.kind in (Kind.NEWS, Kind.TALK) else _KIND_WEIGHTS[example.kind]


def _unseen_scores(examples: Sequence[Example], table: Table) -> Floats:
    """Score each sentence with heads that never saw its group, so that the scores are as unsure as on the air."""
    folds = np.array([zlib.crc32(example.group.encode()) % _N_FOLDS for example in examples])[table.example]
    scores = np.zeros((len(folds), len(CLASSES)), np.float32)
    for fold in range(_N_FOLDS):
        rows = np.flatnonzero(folds == fold)
        head = _fit_sentences(table, folds != fold)
        scores[rows] = kinds.sentence_scores(head, [table.sentences[row] for row in rows], table.vectors[rows])
    return scores


def _fit_sentences(table: Table, chosen: Flags) -> SentenceHead:
    """Fit to the wording and to the vectors apart, and average them, which does better than one joint fit."""
    classes, weights, wording = table.classes[chosen], table.weights[chosen], table.wording[chosen]
    known = np.flatnonzero(wording.getnnz(axis=0) > 1)
    wording = wording[:, known]
    # Terms that lean to or from adverts are held back less (Wang and Manning, 2012).
    sells = np.isin(classes, ADVERTS)
    selling, other = (wording[side].getnnz(axis=0) + 0.5 for side in (sells, ~sells))
    scales = np.sqrt(0.5 + np.abs(np.log(selling / selling.sum() * other.sum() / other)))
    on_wording = LogisticRegression(C=_WORDING_C, max_iter=500).fit(wording @ sparse.diags(scales), classes, weights)
    on_vectors = LogisticRegression(C=_VECTOR_C, max_iter=500).fit(table.vectors[chosen], classes, weights)
    by_wording = np.zeros((N_ROWS, len(CLASSES)), np.float32)
    by_wording[known] = (on_wording.coef_ * scales).T
    return SentenceHead(by_wording / 2, on_vectors.coef_.T / 2, (on_wording.intercept_ + on_vectors.intercept_) / 2)


def _fit_chain(table: Table, scores: Floats, rows: Integers) -> ChainHead:
    """Fit the conditional random field to the broadcast, cut into chains of one length."""
    chains = rows[: len(rows) - len(rows) % _CHAIN_LENGTH].reshape(-1, _CHAIN_LENGTH)
    n_classes = len(CLASSES)
    features = np.stack([kinds.score_features(scores[chain], table.n_words[chain]) for chain in chains], axis=1)
    cohesion = np.stack(
        [kinds.cohesion_features(table.vectors[chain], table.n_words[chain]) for chain in chains], axis=1
    )
    truth = np.eye(n_classes)[table.classes[chains.T]]
    # The optimiser needs features that are uncorrelated and of one size.
    variances, axes = np.linalg.eigh(np.tensordot(features, features, ((0, 1), (0, 1))) / chains.size)
    whitening = axes / np.sqrt(variances + _LEAST_VARIANCE)
    features = features @ whitening
    sizes = [features.shape[2] * n_classes, cohesion.shape[2], n_classes**2]

    def unpack(weights: Doubles) -> list[Doubles]:
        by_score, by_cohesion, moves = np.split(weights, np.cumsum(sizes)[:-1])
        return [by_score.reshape(-1, n_classes), by_cohesion, moves.reshape(n_classes, n_classes)]

    def counts(classes: Doubles, goes_on: Doubles, moves: Doubles) -> Doubles:
        by_score = np.tensordot(features, classes, ((0, 1), (0, 1)))
        return np.concatenate([by_score.ravel(), np.tensordot(goes_on, cohesion[1:]), moves.ravel()])

    begins = np.diff(table.example[chains.T], axis=0) != 0
    observed = counts(truth, np.where(begins, 0.0, 1.0), truth[:-1][begins].T @ truth[1:][begins])
    penalty = np.repeat([_SCORE_PENALTY, _CHAIN_PENALTY, _CHAIN_PENALTY], sizes)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        by_score, by_cohesion, moves = unpack(weights)
        found = posterior(features @ by_score, cohesion @ by_cohesion, moves, WITHIN_ITEM)
        value = found.log_total - observed @ weights + penalty @ weights**2 / 2
        return value, counts(found.classes, found.goes_on, found.moves) - observed + penalty * weights

    best = minimize(loss, np.zeros(sum(sizes)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    by_score, by_cohesion, moves = unpack(best)
    return ChainHead(*(array.astype(np.float32) for array in (whitening @ by_score, by_cohesion, moves)))


def _broadcast(examples: Sequence[Example], table: Table, rng: np.random.Generator) -> Integers:
    """Return the table's rows in the order of a made-up broadcast."""
    edges = np.searchsorted(table.example, np.arange(len(examples) + 1))
    return np.concatenate([np.arange(edges[i], edges[i + 1]) for i in schedule(examples, _N_SEGMENTS, rng)])


def _print_confusion(examples: Sequence[Example], found: Sequence[Kind], n_words: Floats) -> None:
    sources = np.array([e.source if e.is_written else f"{e.kind} in {e.source}" for e in examples])
    print(f"{'% of words, unseen':<22}" + "".join(f"{kind:>9}" for kind in Kind))
    for source in sorted(set(sources)):
        mine = sources == source
        shares = [np.average(np.array(found)[mine] == kind, weights=n_words[mine]) for kind in Kind]
        print(f"{source:<22}" + "".join(f"{100 * share:9.1f}" for share in shares))
