"""The reader's stories and quotes, with the real encoder and the heads that ship."""

from functools import cache

import numpy as np
import pytest

from airgist.analysis.reader.encoder import WIDTH, open_encoder
from airgist.analysis.reader.reading import with_findings
from airgist.core.summary.digest import digest
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.summarise import cut_stories, n_settled, summarise
from airgist.core.text.sentences import sentences
from airgist.core.text.words import ADVERT, NEWS, TRAFFIC, Transcript
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from tests.adverts import ADVERTS
from tests.inputs import DAY

BEES = (
    "So how long have you been keeping bees? Oh, about twenty years now. And I have never seen a winter like it. "
    "We lost two thirds of our hives to mites this winter. Wow. Yeah, it was rough, I won't lie to you. "
    "And what do the mites do to them? They feed on the young bees, and they carry a virus. You open a hive in "
    "March and it's just silent. That must be awful. It is, it really is. And you can't treat them? You can, "
    "but the mites are getting used to what we put in the hives. "
)
MORE_BEES = (
    "Before the break you were telling me about the mites. Can you replace the bees that you lost? Well, a new "
    "colony costs me two hundred dollars. So I'm splitting the hives that I have left. And does that mean less "
    "honey? It does, yeah. I don't think I'll have any honey to sell before August. What can people do to help "
    "the bees? Plant clover, and leave the dandelions alone. That's what the bees need in spring. "
)

encoder = cache(open_encoder)


@cache
def vector(text):
    return encoder().encode([text])[0]


def spoken(*items):
    """Each item is some text and its flag. Words come at 150 a minute."""
    words, step = Transcript(), to_samples(0.4)
    for text, flag in items:
        for each in text.split():
            word = make_word(each, len(words) * step, (len(words) + 1) * step)
            word.flags |= flag
            words.append(word)
    return words


def stories(words):
    spans = sentences(words)
    vectors = np.array([vector(words.quote(*span)) for span in spans]).reshape(-1, WIDTH)
    return cut_stories(with_findings(words, spans, vectors), spans)


def summary(words, per_minute=1):
    return [words.quote(*span) for span in summarise(stories(words), Length(per_minute), Settings())]


def bulletin(wording):
    return spoken(*((item[wording], NEWS) for item in DAY))


def test_each_item_of_a_bulletin_is_a_story():
    true = set(np.cumsum([0, *(len(item[0].split()) for item in DAY[:-1])]))
    found = {story.span.first for story in stories(bulletin(0))}
    assert len(found ^ true) <= 3


def test_an_interview_is_one_story_across_five_minutes_of_adverts():
    adverts = " ".join(ADVERTS)
    adverts = " ".join([adverts] * (750 // len(adverts.split()) + 1))
    words = spoken((BEES * 2, 0), (adverts, ADVERT), (MORE_BEES * 2, 0))
    assert [story.span for story in stories(words)] == [(0, len(words))]
    assert not words.findings


def test_a_traffic_report_is_a_story_of_its_own():
    words = spoken((BEES, 0), ("The bridge is closed.", TRAFFIC), (MORE_BEES, 0))
    assert [story.kind for story in stories(words)] == ["talk", "traffic", "talk"]


def test_stories_closed_as_they_stream_are_those_of_the_whole():
    words = spoken(*((item[wording], NEWS) for wording in (0, 1) for item in DAY), (BEES + MORE_BEES, 0))
    ends, held = [], 0
    for stop in range(97, len(words), 97):
        some = stories(Transcript(words[i] for i in range(held, stop)))
        ends += [held + story.span.stop for story in some[: n_settled(some)]]
        held = ends[-1] if ends else 0
    assert len(ends) > 10
    assert ends == [story.span.stop for story in stories(words)][: len(ends)]


def test_talk_is_quoted_for_what_it_says_and_chatter_not_at_all():
    assert summary(spoken((BEES, 0))) == ["We lost two thirds of our hives to mites this winter."]
    chatter = "Yes, sir. How are you doing? I'm good, I'm good. Well, that's what I always say. You bet. I love it. "
    assert summary(spoken((chatter * 8, 0))) == []


def test_a_rambling_sentence_gives_its_clause():
    text = (
        "Well, I mean, the city has doubled the price of parking at the hospital, but I was saying to my sister the "
        "other day, you know, I don't know, it's one of those things, and she said that was just the way it goes."
    )
    assert summary(spoken((text, 0))) == ["the city has doubled the price of parking at the hospital,"]


def test_the_thesis_of_a_report_that_sets_a_scene_is_its_news():
    news = "the county has now decided to close all six of its ferries to save money."
    text = (
        "The first boat crossed the river at Ashby in 1820, carrying two horses and a load of salt. "
        f"However, {news} The ferries lose two million dollars a year. "
        "Ida Marsh takes the ferry to work every day. She said the bridge is an hour away. "
        "The county says buses will replace the ferries in May. Salmon returned to the river ten years ago. "
    )
    (story,) = stories(spoken((text, NEWS)))
    best = max(story.spans, key=lambda span: story.finding(span).thesis)
    assert story.transcript.quote(*story.quote_of(best)) == news


@pytest.mark.parametrize(
    "phrase",
    [
        "A grant by matching private gifts to museums of up to $20,000.",
        "A new $40 million harbour wall to protect the homes and shops we have on the seafront.",
        "Driven by higher fuel costs and a 12 percent fall in freight volumes across Europe.",
        "Ida Marsh is a ferry expert at Scotland's Stirling University.",
        "It has doubled the price of parking at hospitals in Leeds and York.",
    ],
)
def test_what_is_no_statement_by_itself_is_no_quote(phrase):
    assert summary(spoken((phrase, 0))) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("As Pat mentioned, ", ""),
        ("The other thing is that ", ""),
        ("", ", here's our correspondent Ann Lee"),
        ("", ", Ann Lee reports"),
    ],
)
def test_an_aside_or_a_hand_over_is_left_off(before, after):
    news = "the city has doubled the price of parking at the hospital"
    (quote,) = summary(spoken((f"{before}{news}{after}.", NEWS)))
    assert quote[:-1] == news


def test_an_answer_takes_its_question():
    text = "Will the government raise the fuel tax in the next budget? No, there will be no increase before 2030."
    assert summary(spoken((text, 0))) == [text]


def test_an_announced_subject_is_quoted_first():
    billing = "This morning we're asking why so many honey bee colonies are dying."
    assert summary(spoken((f"{billing} {BEES} {MORE_BEES}", 0)))[0] == billing


def test_the_digest_joins_airings_that_are_worded_differently():
    day = [story for wording in range(3) for item in DAY for story in stories(spoken((item[wording], NEWS)))]
    assert sum(len(entry.airings) == 3 for entry in digest(day)) >= len(DAY) - 3


def test_nothing_but_adverts_gives_no_story():
    assert stories(spoken((ADVERTS[0], ADVERT))) == stories(spoken()) == []


def test_the_last_words_of_some_talk_are_no_story_of_their_own():
    aside = (
        "Lack of courage seems to be the theme of all the newspapers. Lack of courage, say the newspaper headlines. "
        "Can you point to any commentator who isn't saying that? You can debate what the commentators may say."
    )
    words = spoken((BEES + MORE_BEES + aside, 0), *((item[0], NEWS) for item in DAY[:3]))
    first, second, *_ = stories(words)
    assert (first.kind, second.kind) == ("talk", "news")
