"""Headlines and key words by counting, with the real lexicon."""

import random

import pytest

from airgist.core.summary.headline import headline, headline_text
from airgist.core.summary.keywords import keywords
from airgist.core.summary.phrases import MOST_WORDS
from airgist.core.summary.story import Story
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript
from airgist.lexicon.words import make_word
from tests.inputs import DAY


def story(text, language="en"):
    words = Transcript(make_word(word, language=language) for word in text.split())
    return Story(words, sentences(words))


def headline_of(text, language="en"):
    each = story(text, language)
    return headline_text(each.transcript, headline(each))


def test_a_headline_is_the_clause_that_holds_the_subject():
    call = (
        "Yes, sir, thanks for having me. Well, you know, I think the county is closing the only maternity ward "
        "in the valley, and I just can't get over it. My daughter was born in that ward. It's a shame. "
        "The nearest maternity ward will be two hours off."
    )
    assert headline_of(call) == "The county is closing the only maternity ward in the valley"


def test_a_headline_does_not_assert_what_was_denied():
    text = "The minister told reporters outside her office today that she does not think the new dam will flood farms."
    assert headline_of(text) != "The new dam will flood farms"
    assert headline_of(text.replace("does not think", "does still think")).endswith("new dam will flood farms")


@pytest.mark.parametrize("language", ["en", "de", "xx"])
def test_any_words_give_a_short_headline_within_a_sentence(language):
    rng = random.Random(0)
    words = [*" ".join(DAY[0] + DAY[1]).split(), "um", "-", '"', "?", "U.S.", "and,", "that"]
    for _ in range(100):
        each = story(" ".join(rng.choices(words, k=rng.randint(1, 90))), language)
        first, stop = headline(each)
        assert 0 < stop - first <= MOST_WORDS
        assert any(span.first <= first and stop <= span.stop for span in each.spans)
        assert isinstance(headline_text(each.transcript, headline(each)), str)


def test_key_words_are_names_and_subjects():
    text = (
        "Yes sir, hundreds of farmers met in New Haven. Well, Kevin, you know they met again, sir, and they sold "
        "dozens of giant tractors. I love it, Kevin. We love the tractors, and they were very clever. Hundreds came."
    )
    assert sorted(keywords([story(text)])) == ["New Haven", "farmers", "tractors"]
