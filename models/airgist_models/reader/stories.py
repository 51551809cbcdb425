"""Trains the heads that follow a subject, on excerpts of different documents that are joined end to end."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from airgist.analysis.reader.encoder import Encoder
from airgist.analysis.reader.gaps import NEAR_WORDS, Talk
from airgist.analysis.reader.kinds import Kind
from airgist.analysis.reader.meaning import weights
from airgist.analysis.reader.sentence import Sentence
from airgist.audio import Flags, Floats
from airgist_models.reader.corpus import training_set
from airgist_models.reader.examples import split_sentences, written_items
from airgist_models.reader.material import STEPS, layer, sentences_of, store

Subject = list[Sentence]  # a document, or a chapter of one
Subjects = dict[str, list[Subject]]

_BRIEFS = Path(__file__).with_name("brief_items.txt")
_MOST_SENTENCES = {"wikinews": 60, "meetings": 200}
_FEWEST_SENTENCES = 4
_N_DIRECTIONS = 40
_STORY_STEPS = STEPS | {"interviews": 2}  # where stories start is learnt better from more speakers and subjects
_N_PROGRAMMES, _N_STORIES = 3600, 7
# Each kind of programme: how often it is drawn, the shares of the sets in it, and the words of a news item.
_PROGRAMMES = (
    (0.14, {"briefs": 0.85, "wikinews": 0.15}, (25, 130)),
    (0.12, {"briefs": 0.2, "wikinews": 0.8}, (25, 130)),
    (0.14, {"wikinews": 1.0}, (70, 700)),
    (0.15, {"briefs": 0.1, "wikinews": 0.3, "interviews": 0.3, "chapters": 0.25, "meetings": 0.05}, (40, 500)),
    (0.27, {"interviews": 0.35, "chapters": 0.55, "meetings": 0.1}, (40, 500)),
    (0.18, {"interviews": 1.0}, (40, 500)),
)
_TALK_WORDS = (180, 1200)
_FROM_THE_TOP = {"briefs": 1.0, "wikinews": 0.85, "interviews": 0.25, "chapters": 0.4, "meetings": 0.1}
_TO_THE_END = 0.15  # so often an excerpt keeps its document's closing words
_WRONG_OPENING = 0.1  # so often a story is given a start that is too early, and as often one too late
_KEPT_SHARE = 0.2  # of the gaps that are far from a cut
_HIDDEN, _N_NETWORKS, _N_EPOCHS, _STEPS_AN_EPOCH = 48, 3, 5, 10
_WEIGHT_DECAY = 0.4  # chosen on interviews and podcasts that are not measured on


def train(texts: Path, encoder: Encoder, rng: np.random.Generator) -> None:
    store("subject", _common_directions({name: list(_subjects(texts, name, STEPS[name], encoder)) for name in STEPS}))
    subjects = {name: list(_subjects(texts, name, step, encoder)) for name, step in _STORY_STEPS.items()}
    subjects["briefs"] = _briefs(encoder)
    examples = [example for _ in range(_N_PROGRAMMES) for example in _examples(_programme(subjects, rng), rng)]
    rows, is_cut, counts = (np.concatenate(column) for column in zip(*examples, strict=True))
    store("openings", _fit(rows, is_cut, counts, rng))


def _briefs(encoder: Encoder) -> list[Subject]:
    """Return the model-written news items, which are as short as radio's."""
    items = [split_sentences(line) for line in _BRIEFS.read_text("utf-8").splitlines()]
    items += [item.sentences for item in written_items() if item.kind == Kind.NEWS]
    return [sentences_of(item, encoder) for item in items]


def _subjects(texts: Path, name: str, step: int, encoder: Encoder) -> Iterator[Subject]:
    for document in training_set(texts, name)[::step]:
        sentences = sentences_of(document.sentences[: _MOST_SENTENCES.get(name)], encoder)
        edges = [0, *(first for first, _ in document.chapters or []), len(sentences)]
        yield from (sentences[a:b] for a, b in pairwise(edges) if b - a >= _FEWEST_SENTENCES)


def _common_directions(subjects: Subjects) -> list[Floats]:
    """Return the mean vector, the directions in which one subject's sentences vary most, and how far to shrink each."""
    means, spreads = [], []
    for some in subjects.values():
        vectors = [np.array([sentence.vector for sentence in subject]) for subject in some]
        means.append(np.average(np.vstack(vectors), axis=0, weights=np.concatenate(list(map(weights, some)))))
        spreads.append(np.cov(np.vstack([each - each.mean(axis=0) for each in vectors]).T))
    variances, directions = np.linalg.eigh(np.mean(spreads, axis=0))
    shrinkages = 1 - np.sqrt(variances[-_N_DIRECTIONS - 1] / variances[-_N_DIRECTIONS:])
    return [np.mean(means, axis=0), directions[:, -_N_DIRECTIONS:].T, shrinkages]


def _programme(subjects: Subjects, rng: np.random.Generator) -> list[Subject]:
    _, shares, news_words = _PROGRAMMES[rng.choice(len(_PROGRAMMES), p=[kind[0] for kind in _PROGRAMMES])]
    stories: list[Subject] = []
    while len(stories) < _N_STORIES:
        name = str(rng.choice(list(shares), p=list(shares.values())))
        subject = subjects[name][rng.integers(len(subjects[name]))]
        if all(subject[0].transcript is not story[0].transcript for story in stories):
            n_words = np.exp(rng.uniform(*np.log(news_words if name == "wikinews" else _TALK_WORDS)))
            stories.append(_excerpt(subject, name, n_words, rng))
    return stories


def _excerpt(subject: Subject, name: str, n_words: float, rng: np.random.Generator) -> Subject:
    """Return whole sentences that hold about so many words, from the subject's start, its end, or anywhere."""
    ends, draw = np.cumsum([sentence.n_words for sentence in subject]), rng.random()
    last_start = int(np.searchsorted(ends, ends[-1] - n_words))
    if draw < _FROM_THE_TOP[name]:
        first = 0
    elif draw < _FROM_THE_TOP[name] + _TO_THE_END:
        return subject[last_start:]
    else:
        first = int(rng.integers(last_start + 1))
    return subject[first : 1 + np.searchsorted(ends, ends[first] - subject[first].n_words + n_words)]


def _examples(stories: list[Subject], rng: np.random.Generator) -> Iterator[tuple[Floats, Flags, Floats]]:
    """Yield for each story some gaps' features, whether each is a cut, and how many gaps it stands for."""
    talk = Talk([sentence for story in stories for sentence in story])
    edges = np.cumsum([0, *map(len, stories)])
    for k, (first, stop) in enumerate(pairwise(edges)):
        opening, draw = first, rng.random()
        if draw < _WRONG_OPENING:
            opening = edges[max(0, k - 1)]
        elif draw < 2 * _WRONG_OPENING:
            opening = rng.integers(first, stop)
        last = min(len(talk), np.searchsorted(talk.offsets, talk.offsets[stop] + NEAR_WORDS))
        gaps = np.arange(max(first, opening) + 1, last)
        is_near = np.abs(talk.offsets[gaps] - talk.offsets[stop]) < 2 * NEAR_WORDS
        is_kept = is_near | (rng.random(len(gaps)) < _KEPT_SHARE)
        if is_kept.any():
            counts = np.where(is_near, 1, 1 / _KEPT_SHARE)[is_kept]
            yield talk.features(opening, gaps[is_kept]), np.isin(gaps[is_kept], edges[1:]), counts


def _fit(rows: Floats, is_cut: Flags, counts: Floats, rng: np.random.Generator) -> list[Floats]:
    """Fit several small networks, and return the one wide network that gives their mean."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    standard = (rows - mean) / spread
    inners, outers = zip(*(_network(standard, is_cut, counts, rng) for _ in range(_N_NETWORKS)), strict=True)
    inner = np.hstack(inners)
    inner_weights = inner[:-1] / spread[:, None]
    outer_weights = np.vstack([outer[:-1] for outer in outers]) / _N_NETWORKS
    return [layer(inner_weights, inner[-1] - mean @ inner_weights), layer(outer_weights, np.mean(outers, axis=0)[-1])]


def _network(rows: Floats, is_cut: Flags, counts: Floats, rng: np.random.Generator) -> list[Floats]:
    """Return a network's layers, averaged over the second half of its training, since its last step is noisy."""
    seed = np.random.RandomState(rng.integers(2**31))
    network = MLPClassifier((_HIDDEN,), alpha=_WEIGHT_DECAY, batch_size=256, random_state=seed, learning_rate_init=2e-3)
    history = []
    for _ in range(_N_EPOCHS):
        for some in np.array_split(rng.permutation(len(rows)), _STEPS_AN_EPOCH):
            network.partial_fit(rows[some], is_cut[some], classes=[False, True], sample_weight=counts[some])
            history.append(list(map(layer, network.coefs_, network.intercepts_)))
    return [np.mean(layers, axis=0) for layers in zip(*history[len(history) // 2 :], strict=True)]
