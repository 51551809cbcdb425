from math import log

from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods import acoustic
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text import confidence
from airgist.core.text.sentences import sentences
from tests.core.made_up import close, quotes, story, transcript

TWO = "The volcano erupted again on the island today. The people went home early on the day."
RARE = {"volcano": 1e-6, "erupted": 1e-6}


def whole(words):
    return [Story(words, sentences(words))] if len(words) else []


def chosen(words, confidence_weight=1, **length):
    def rank(stories, settings, _):
        return [acoustic.confidence(each, settings) for each in stories]

    return summarise(whole(words), Length(**length), Settings(confidence_weight=confidence_weight), rank)


def best(words, **controls):
    return quotes(words, chosen(words, **controls))


def test_a_words_confidence_is_the_product_of_its_tokens():
    assert close(confidence.from_tokens([log(0.5), log(0.8)]), 0.4)


def test_a_passages_confidence_is_the_mean_or_unknown():
    assert close(confidence.of_passage(transcript("flood um warning", {"flood": 0.5, "um": 0.1}), 0, 3), 0.75)
    assert confidence.of_passage(transcript("flood", {"flood": -1}), 0, 1) is None


def test_word_scores_follow_the_equation():
    words = story("the flood the flood rose", {"flood": 0.5}, {"flood": 0.001})
    assert close(acoustic.inverse_frequency(words, "flood"), log(1 + 2 / (5 * 0.001)))
    scores = acoustic.word_scores(words, (0, 5), Settings(frequency_weight=0.2, confidence_weight=2))
    assert close(scores[1], 0.2 * log(401) + 2 * log(0.5))
    assert scores[0] == 0


def test_rare_words_win_unless_they_are_doubtful():
    assert "volcano" in best(transcript(TWO, None, RARE))[0]
    doubtful = transcript(TWO, {"volcano": 0.02, "erupted": 0.02}, RARE)
    assert "people" in best(doubtful)[0]
    assert "volcano" in best(doubtful, confidence_weight=0)[0]


def test_the_quota_spreads_the_summary_over_the_programme():
    words = transcript("The volcano erupted on the island. " * 25 + "It was a day of rain. " * 50, None, RARE)
    assert sorted(first // 150 for first, _ in chosen(words)) == [0, 1, 2]
    assert len(chosen(words, per_minute=2)) == 6


def test_music_between_talk_earns_no_sentences():
    assert len(best(transcript(TWO + " |" * 600 + " " + TWO))) == 1


def test_ngrams_cross_sentences_and_do_not_overlap():
    words = transcript("It was a volcano. Erupted it has in the day.", None, RARE)
    assert best(words, ngram=2) == ["volcano. Erupted"]
    spans = sorted(chosen(words, ngram=3, ratio=0.5))
    assert len(spans) == 2
    assert spans[0][1] <= spans[1][0]
    assert chosen(words, ngram=200) == [(0, 10)]


def test_a_minimum_score_can_leave_the_summary_empty():
    assert best(transcript(TWO), min_score=99) == []


def test_fillers_stay_out_of_summary_and_key_words():
    words = transcript("The um volcano um erupted.")
    assert best(words) == ["The volcano erupted."]
    assert "um" not in " ".join(keywords(whole(words))).split()


def test_key_words_are_frequent_rare_and_sure():
    words = transcript("The volcano is a volcano. The day is a zyx.", {"zyx": 0.01}, {"volcano": 1e-5, "zyx": 1e-6})
    assert keywords(whole(words), 2) == ["volcano", "day"]


def test_nothing_gives_nothing():
    assert best(transcript("")) == keywords([]) == []


def test_every_story_gets_a_sentence_before_a_longer_one_gets_two():
    words = transcript("The volcano erupted on the island. " * 40 + "It was a day of rain. " * 12, None, RARE)
    spans = sentences(words)
    taken = summarise([Story(words, spans[:40]), Story(words, spans[40:])], Length(), Settings())
    assert sorted(first >= 240 for first, _ in taken) == [False, True]


def test_key_words_are_whole_names_and_phrases_in_their_own_case():
    text = "Storms hit New York. Flood warnings cover New York's parks. A flood warning for rivers, and a storm."
    found = keywords([story(text)])
    assert "New York" in found
    assert "flood warning" in found
    assert [word for word in found if word.lower().startswith("storm")] == ["storm"]
