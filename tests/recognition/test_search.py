"""The search for a window's tokens, against a table of what a decoder might believe after each path."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.recognition.catalogue import obtain
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.row import Row
from airgist.recognition.whisper.shortlist import Posteriors

N_FRAMES = 200
END = {"": 1.0}
WORDS = ["one", "two", "red", "sea", "far", "low", "new", "cat"]


@pytest.fixture(scope="module")
def vocabulary():
    return ModelFolder(obtain("tiny.en")).vocabulary


def decode(vocabulary, believed):
    """Return the text and the number of steps. `believed` is asked about the tokens that the decoder would hold."""
    manifest, held, n_steps = vocabulary.manifest, [], 0
    special = {"": manifest.end_token, ".": 13, ",": 11}
    row = Row("key", 320 * N_FRAMES, np.ones(N_FRAMES, np.float32), vocabulary, [])
    while True:
        assert row.position <= len(held)
        held[row.position :] = [row.next_token]
        said = held[held.index(manifest.prompt[-1]) + 1 :] if manifest.prompt[-1] in held else []
        shares = believed(b"".join(map(vocabulary.spelling, said)).decode().strip())
        tokens = [special.get(word) or vocabulary.encode(word)[0] for word in shares]
        posteriors = Posteriors(tokens, list(shares.values()), 0.0, np.arange(60_000), np.zeros(60_000))
        n_steps += 1
        if row.advance(posteriors, np.ones((1, N_FRAMES), np.float32)):
            return " ".join(word.text for word in row.hypothesis().words), n_steps


def table(beliefs):
    return lambda said: END if said.endswith(".") else beliefs.get(said, {".": 1.0})


def test_a_rival_wins_where_the_best_token_leads_nowhere(vocabulary):
    beliefs = {"": {"ice": 0.55, "I": 0.45}, "ice": {"cream": 0.3, "green": 0.2}, "I": {"scream": 0.99}}
    assert decode(vocabulary, table(beliefs))[0] == "I scream."


def test_the_best_token_stands_where_its_rival_leads_nowhere_either(vocabulary):
    beliefs = {"": {"ice": 0.55, "I": 0.45}, "ice": {"cream": 0.3}, "I": {"scream": 0.2}}
    assert decode(vocabulary, table(beliefs))[0] == "ice cream."


def test_a_rival_that_cannot_win_costs_no_step(vocabulary):
    beliefs = {"": {"ice": 0.55, "I": 0.45}, "ice": {"cream": 0.99}}
    assert decode(vocabulary, table(beliefs)) == ("ice cream.", len(vocabulary.manifest.prompt) + 3)


def test_a_doubt_about_case_or_marks_is_no_doubt_about_the_word(vocabulary):
    beliefs = {"": {"ice": 0.55, "I": 0.45}, "ice": {"cream": 0.4, "Cream": 0.3, ",": 0.29}, "I": {"scream": 0.99}}
    assert decode(vocabulary, table(beliefs))[0] == "ice cream."


def test_a_window_with_no_mark_is_decoded_again_and_one_with_a_long_run_is_not(vocabulary):
    run = np.random.default_rng(0).choice(WORDS, 45).tolist()

    def saying(tokens):
        return lambda said: {[*tokens, ""][len(said.replace(".", " .").split())]: 1.0}

    assert decode(vocabulary, saying([*run, "."]))[1] == 48
    assert decode(vocabulary, saying(run))[1] > 2 * 45


@given(st.integers(0, 9999))
def test_whatever_the_beliefs_the_words_are_a_path_that_the_decoder_gave(vocabulary, seed):
    def believed(said):
        if said.endswith("."):
            return END
        if len(said.split()) == 8:
            return {".": 1.0}
        rng = np.random.default_rng([seed, *said.encode()])
        words = rng.choice(WORDS, 3, replace=False)
        return dict(zip(words.tolist(), sorted(rng.dirichlet([1, 1, 1]), reverse=True), strict=True))

    words = decode(vocabulary, believed)[0].removesuffix(".").split()
    assert len(words) == 8
    assert all(word in believed(" ".join(words[:i])) for i, word in enumerate(words))
