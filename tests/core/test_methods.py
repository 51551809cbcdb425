"""Each method against a small example worked from its equation."""

from math import log

from airgist.core.summary.methods import language, vectors
from airgist.core.summary.methods.gist import gist
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import best_first
from tests.core.made_up import close, story

# Counts: rain 3, wind 2, snow 1. All have one background probability, so TF-IDF is just the counts.
TEXT = "Rain wind. Rain wind rain. Snow."
USUAL = {"rain": 0.01, "wind": 0.01, "snow": 0.01}
COSINES = [5 / (2 * 14) ** 0.5, 8 / (5 * 14) ** 0.5, 1 / 14**0.5]
OWN = 0.3  # λ


def scores(method, **settings):
    return method(story(TEXT, None, USUAL), Settings(**settings))


def all_close(a, b):
    return len(a) == len(b) and all(close(x, y) for x, y in zip(a, b))


def test_lead_is_position():
    assert best_first(scores(vectors.lead)) == [0, 1, 2]


def test_vsm_is_the_cosine_to_the_story():
    assert all_close(scores(vectors.vsm), COSINES)


def test_mmr_takes_off_the_similarity_to_what_is_taken():
    assert all_close(scores(vectors.mmr), [COSINES[0] - 0.5 * 3 / 10**0.5, COSINES[1], COSINES[2]])


def test_submodular_gains_diminish():
    rain, wind, snow = (count / 14**0.5 for count in (3, 2, 1))
    first = (2 * rain + 2 * wind) / 2**0.6
    second = (rain * (3**0.5 - 1) + wind * (2**0.5 - 1)) / 3**0.6
    assert all_close(scores(vectors.submodular), [first, second, 2 * snow])


def test_dlm_is_the_storys_likelihood_under_the_sentence():
    assert close(scores(language.dlm)[0], 5 * log(OWN / 2 + 0.007) + log(0.007))


def test_klm_is_minus_the_divergence_and_ranks_as_dlm_does():
    model = [OWN / 2 + 0.007, OWN / 2 + 0.007, 0.007]
    assert close(scores(language.klm)[0], -sum(p * log(p / q) for p, q in zip([3 / 6, 2 / 6, 1 / 6], model)))
    assert best_first(scores(language.klm)) == best_first(scores(language.dlm))


def test_clarity_in_both_directions_over_a_whole_small_language():
    usual = {"a": 0.5, "b": 0.3, "c": 0.2}
    own = {"b": 0.25, "c": 0.75}
    model = {term: OWN * own.get(term, 0) + (1 - OWN) * p for term, p in usual.items()}

    def cross(p, q):
        return -sum(p[term] * log(q[term]) for term in usual)

    assert close(language.clarity(own, usual, "forward"), cross(model, usual) - cross(model, model))
    assert close(
        language.clarity(own, usual, "reverse") + OWN * cross(usual, usual), cross(usual, model) - cross(model, model)
    )


def default_order(text, confidences=None):
    return best_first(gist([story(text, confidences)], Settings(), Length())[0])


def test_the_default_passes_over_a_sentence_that_needs_the_one_before():
    assert (
        default_order("He said that the dam burst in the night. Police said that the dam burst in the night.")[0] == 1
    )


def test_the_default_passes_over_a_doubtful_sentence():
    text = "Police said the dam at Zyx burst in the night. Police said the dam at Alba burst in the night."
    assert default_order(text)[0] == 0
    assert default_order(text, {"zyx": 0.05})[0] == 1


def test_the_default_does_not_say_a_thing_twice():
    text = "Police said the old dam burst in the night. " * 2 + "Boats took forty families to the school hall."
    assert default_order(text) == [0, 2, 1]
