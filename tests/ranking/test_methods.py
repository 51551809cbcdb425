"""Each method against a small example worked from its equation."""

from collections import Counter
from itertools import combinations, pairwise
from math import log, prod

import numpy as np
import pytest

from airgist.analysis.analyst import Analyst
from airgist.analysis.ranking import algebra, ilp, relevance
from airgist.analysis.ranking.ranker import METHODS, Archive, Context
from airgist.core.summary.methods.settings import INDEXES, Length, Settings
from airgist.core.summary.story import Story
from airgist.lexicon.subwords import subwords
from tests.core.made_up import story
from tests.inputs import BULLETIN_TEXT, typed

TERMS = ("rain", "wind", "snow", "hail", "sun")
USUAL = dict.fromkeys(TERMS, 0.01)
STORY = story("Rain wind. Rain hail hail. Snow.", None, USUAL)
DOCUMENTS = [["rain", "hail", "rain", "wind"], ["rain", "snow", "sun"], ["sun", "sun"]]
CONTEXT = Context(Archive([story(" ".join(words), None, USUAL) for words in DOCUMENTS]))


def shares(words):
    return {term: count / len(words) for term, count in Counter(words).items()}


def smoothed(model, term):
    return 0.3 * model.get(term, 0) + 0.7 * 0.01


def first_sentences_score(components):
    """From (prior, model) pairs: the relevance model of "Rain wind", mixed in, and its divergence from the story."""
    weights = [prior * prod(smoothed(model, term) for term in ("rain", "wind")) for prior, model in components]
    related = {
        t: sum(w * m.get(t, 0) for w, (_, m) in zip(weights, components, strict=True)) / sum(weights) for t in TERMS
    }
    mixed = {term: 0.7 * shares(["rain", "wind"]).get(term, 0) + 0.3 * related[term] for term in TERMS}
    return -sum(
        p * log(p / smoothed(mixed, t)) for t, p in shares(["rain", "wind", "rain", "hail", "hail", "snow"]).items()
    )


def test_rm_mixes_the_retrieved_documents():
    expected = first_sentences_score([(1, shares(words)) for words in DOCUMENTS[:2]])
    assert relevance.rm(STORY, Settings(), CONTEXT)[0] == pytest.approx(expected, abs=1e-4)


def test_trm_mixes_their_topics():
    collection = CONTEXT.archive.like(STORY)
    mixes, words = collection.topics(2)
    topics = [(mixes[:2, k].sum(), dict(zip(collection.terms, words[k], strict=True))) for k in range(2)]
    assert relevance.trm(STORY, Settings(n_topics=2), CONTEXT)[0] == pytest.approx(
        first_sentences_score(topics), abs=1e-4
    )


def test_em_finds_two_separate_topics():
    texts = ["rain wind rain", "wind rain rain", "sun snow", "snow sun"]
    collection = Archive([story(text) for text in texts]).like(STORY)
    mixes, words = collection.topics(2)
    assert mixes @ words == pytest.approx(collection.models.toarray(), abs=0.01)


def test_wrm_mixes_the_neighbourhoods_of_the_sentences_words():
    around_rain, around_wind = ["rain", "hail", "hail", "rain", "wind", "rain", "snow"], ["rain", "wind"]
    expected = first_sentences_score([(1, shares(around_rain)), (1, shares(around_wind))])
    assert relevance.wrm(STORY, Settings(window=3), CONTEXT)[0] == pytest.approx(expected, abs=1e-4)


def test_a_story_is_not_its_own_collection():
    alone = Context(Archive([STORY]))
    for method in (relevance.rm, relevance.trm, relevance.wrm):
        assert method(STORY, Settings(), alone)[0] == pytest.approx(
            first_sentences_score([(1, shares(["rain", "wind"]))]), abs=1e-4
        )


CHAIN = story("Rain wind. Wind snow. Snow snow snow hail. Sun.", None, USUAL)
ROWS = np.array([[1, 1, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 3, 1, 0], [0, 0, 0, 0, 1]], float)
UNIT = ROWS / np.linalg.norm(ROWS, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("method", "edge"), [(algebra.mrw, float), (algebra.lexrank, lambda cosine: float(cosine > 0.1))]
)
def test_graph_methods_give_the_walks_eigenvector(method, edge):
    edges = np.vectorize(edge)(UNIT @ UNIT.T * (1 - np.eye(4)))
    edges[3] = 1  # from a sentence like no other, the walk jumps
    values, vectors = np.linalg.eig((0.85 * edges / edges.sum(axis=1, keepdims=True) + 0.15 / 4).T)
    leading = vectors[:, values.real.argmax()].real
    assert method(CHAIN, Settings(), CONTEXT) == pytest.approx(leading / leading.sum(), abs=1e-3)


def test_lsa_is_the_cosine_in_the_leading_singular_vectors():
    chain = Story(CHAIN.transcript, CHAIN.spans[:3])
    basis = np.linalg.svd(UNIT[:3])[2][:2].T
    sentences, whole = UNIT[:3] @ basis, ROWS[:3].sum(axis=0) @ basis
    cosines = sentences @ whole / np.linalg.norm(sentences, axis=1) / np.linalg.norm(whole)
    assert algebra.lsa(chain, Settings(), CONTEXT) == pytest.approx(cosines, abs=1e-3)


def test_ilp_covers_as_much_as_the_best_of_all_sets():
    recording = typed([BULLETIN_TEXT])
    news = Story(
        recording.transcript, [span for each in Analyst().read(recording.speech)[1] for span in each.spans][:11]
    )
    held = [{*terms, *pairwise(terms)} for terms in map(news.terms, news.spans)]
    weights = Counter(concept for concepts in held for concept in concepts)

    def covered(chosen):
        fits = sum(max(8, news.spans[i][1] - news.spans[i][0]) for i in chosen) <= 0.3 * news.n_words
        return fits * sum(weights[concept] - 1 for concept in set().union(*(held[i] for i in chosen)))

    chosen = np.flatnonzero(ilp.ilp(news, Settings(), Context(length=Length(ratio=0.3))) >= 1)
    assert covered(chosen) == max(covered(some) for n in range(1, 6) for some in combinations(range(11), n)) > 0


def test_a_misheard_name_shares_subwords_with_the_right_one():
    assert len(dict(subwords("pietersen")).keys() & dict(subwords("peterson")).keys()) >= 2


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("method", METHODS)
def test_every_method_scores_every_sentence_of_any_text(method, index):
    for text in (BULLETIN_TEXT, "Rain.", "It is. So it was.", "rain and wind " * 60):
        stories = Analyst().read(typed([text]).speech)[1]
        scores = Context().rank(stories, Settings(method, index=index, clarity="reverse"), Length())
        assert list(map(len, scores)) == [len(each.spans) for each in stories]
        assert np.isfinite(np.concatenate(scores)).all()
