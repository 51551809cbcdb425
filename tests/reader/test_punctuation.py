from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from airgist.analysis.reader.punctuation import LONGEST_RUN, cut_long_runs, punctuate
from airgist.core.text.sentences import ending
from airgist.core.text.words import bare
from tests.inputs import DAY

WORDS = " ".join(story[0] for story in DAY).split()  # not trained on


def plain(words):
    return [bare(word).lower() for word in words]


def ends(words):
    return {i for i, word in enumerate(words) if ending(word)}


def longest_run(words):
    return max(b - a for a, b in pairwise([-1, *sorted(ends(words) | {len(words) - 1})]))


def f1(truth, found):
    return 2 * len(truth & found) / (len(truth) + len(found))


def test_bare_words_get_their_sentences_and_capitals(encoder):
    marked = punctuate(encoder, [word.upper() for word in plain(WORDS)])
    assert plain(marked) == plain(WORDS)
    assert f1(ends(WORDS), ends(marked)) > 0.5
    capitals = [{i for i, word in enumerate(words) if word[0].isupper()} for words in (WORDS, marked)]
    assert f1(*capitals) > 0.6


def test_questions_names_and_i_are_marked(encoder):
    text = "what do you think about that well i think john howard was in london"
    marked = " ".join(punctuate(encoder, text.split(), [0] * 6 + [1] + [0] * 7))
    assert marked.startswith("What do you think about that? Well")
    assert marked.endswith("I think John Howard was in London.")


def test_pauses_help(encoder):
    pauses_s = [0, *(0.6 if ending(word) else 0 for word in WORDS[:-1])]
    without, helped = (f1(ends(WORDS), ends(punctuate(encoder, plain(WORDS), p))) for p in (None, pauses_s))
    assert helped > without + 0.1


def test_only_a_long_run_is_cut_and_it_keeps_its_words(encoder):
    before, after = ["it", "was", "odd,", "Dr.", "Who", "said."], ["then", "we", "left."]
    run = [word.rstrip(".?!") for word in WORDS[:150]]
    marked = cut_long_runs(encoder, [*before, *run, "too.", *after])
    assert (marked[: len(before)], marked[-len(after) :]) == (before, after)
    assert plain(marked[len(before) : -len(after) - 1]) == plain(run)
    assert longest_run(marked) <= LONGEST_RUN
    assert cut_long_runs(encoder, marked) == marked


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(["the", "of", "-", "…", "東京", "x" * 300, "1,2,3,4,5,6,7", "it's"]), max_size=6),
    st.integers(0, 40),
)
def test_any_words_come_back_one_for_one_in_short_runs(encoder, phrase, n_times):
    words = phrase * n_times
    for mark in (punctuate, cut_long_runs):
        marked = mark(encoder, words, np.zeros(len(words)))
        assert plain(marked) == plain(words)
        assert not words or longest_run(marked) <= LONGEST_RUN
