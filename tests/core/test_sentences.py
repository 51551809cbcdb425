from airgist.core.text.sentences import MOST_WORDS, sentences
from airgist.core.text.words import bare
from tests.core.made_up import quotes, transcript


def cut(text):
    words = transcript(text)
    return quotes(words, sentences(words))


def test_punctuation_ends_sentences():
    assert cut('It rained. Did it? "Yes!" So it did') == ["It rained.", "Did it?", '"Yes!"', "So it did"]


def test_titles_initials_and_numbers_do_not():
    for text in (
        "Dr. King spoke.",
        "The U.S. Senate met.",
        "John F. Kennedy won.",
        "At 6 p.m. on Monday.",
        "No. 10 agreed.",
    ):
        assert cut(text) == [text]


def test_initials_can_still_end_a_sentence():
    assert cut("He left the U.S. The rest stayed.") == ["He left the U.S.", "The rest stayed."]


def test_a_quotation_keeps_its_speaker():
    assert cut('"Why?" she asked.') == ['"Why?" she asked.']


def test_without_punctuation_pauses_end_sentences():
    assert cut("rain fell | the river rose") == ["rain fell", "the river rose"]


def test_with_punctuation_only_a_long_pause_does():
    assert cut("Rain fell | all day | | | the river rose.") == ["Rain fell all day", "the river rose."]


def test_an_endless_run_is_cut_into_pieces_that_cover_it():
    spans = sentences(transcript("word " * 500, timed=False))
    assert max(stop - first for first, stop in spans) <= MOST_WORDS
    assert [first for first, _ in spans] + [500] == [0] + [stop for _, stop in spans]


def test_marks_are_stripped_by_character():
    assert bare("“Āé…”") == "Āé"
