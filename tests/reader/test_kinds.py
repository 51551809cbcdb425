"""Unless it is taken from `written_items`, none of the text here was trained on."""

import csv
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from airgist.analysis.reader.chain import posterior
from airgist.analysis.reader.kinds import Evidence, Kind, Marks, judge
from airgist_models.reader import examples
from airgist_models.reader.corpus import TRAINABLE, is_held_out, training_set
from airgist_models.reader.examples import split_sentences, written_items
from tests.inputs import DAY

NEVER_ADVERTS = Path(__file__).with_name("never_adverts.txt").read_text().splitlines()
REPORTS = [item for item in NEVER_ADVERTS if not item.startswith("Our ")]  # a company's own boast is none
TALK = (
    "I just don't think the council has thought this through. They closed the bridge for a year, and nobody asked the "
    "people who live there. And when I put that to the mayor, he didn't have an answer. I think that's a disgrace."
)
SUBS = (
    "Hungry? Come to Sal's Subs this week and get two footlongs for just ten dollars. "
    "Order online at salssubs.com. Limited time only."
)
GLASSES = (
    "Need new glasses? Visit Eye World today and save fifty percent on all frames. "
    "Call 555-0101 to book your free exam."
)
ANECDOTE = (
    "My knees were killing me on my morning runs. I'd get about a mile and have to walk home. "
    "Then I changed my running shoes, and now I run five miles and my knees feel great."
)
PITCH = (
    "They're called Stride running shoes, and they're sponsoring today's show. "
    "Go to strideshoes.com slash radio and use code RADIO for 20% off your first pair of shoes."
)
TRAILERS = [
    "I'm Rosa Lind. In 2006, a mine collapsed in Nevada and nine men were killed. The owners blamed an earthquake. "
    "Federal inspectors closed the case in a week. They knew that roof was coming down. "
    "This is Undermined, a new series from Basin Radio. Listen wherever you get your podcasts.",
    "The president has been shot. Seal the building, nobody leaves. One of us in this room is a traitor. "
    "The Detail, a gripping new drama, starts Sunday at nine on Channel Five.",
    "Hi, I'm Ed Marlow, host of Hard Currency. Governments owe more than at any time since the war. "
    "Interest rates are rising, and investors are nervous. Each week I ask the experts what comes next. "
    "Follow Hard Currency on your podcast app.",
]
HOUR = [
    (Kind.TALK, TALK),
    (
        Kind.PATTER,
        "We have to take a short break. Stay with us, your calls are coming up next. You're listening to Talk 1290.",
    ),
    (Kind.ADVERT, f"{SUBS} {GLASSES}"),
    (
        Kind.NEWS,
        "Two people have died in a house fire in Dayton. "
        "Officials said the blaze began in the kitchen on Monday night.",
    ),
    (
        Kind.TRAFFIC,
        "Westbound 70 is backed up for three miles after a crash at exit 33. "
        "The left lane is blocked, so expect delays.",
    ),
    (
        Kind.WEATHER,
        "Tonight will be cloudy with a low of 38. Tomorrow, scattered showers and a high near 52, with gusty winds.",
    ),
]


@pytest.fixture
def kinds_of(encoder):
    def kinds_of(*passages, evidence=None, marks=None):
        """Return the set of kinds found in each passage."""
        parts = [split_sentences(passage) for passage in passages]
        texts = [sentence for part in parts for sentence in part]
        found = iter(judge(texts, encoder.encode(texts), evidence and [evidence] * len(texts), marks))
        return [{next(found) for _ in part} for part in parts]

    return kinds_of


def marked(encoder, *marks):
    pairs = [(sentence, is_advert) for passage, is_advert in marks for sentence in split_sentences(passage)]
    return Marks(encoder.encode([sentence for sentence, _ in pairs]), np.array([is_advert for _, is_advert in pairs]))


def test_each_kind_is_told_from_its_neighbours_on_its_first_airing(kinds_of):
    found = kinds_of(*(passage for _, passage in HOUR))
    found[2].discard(Kind.PATTER)  # the advert's one-word opening could as well end the patter
    assert found == [{kind} for kind, _ in HOUR]


def test_a_hosts_pitch_claims_the_anecdote_that_led_to_it(kinds_of):
    assert kinds_of(TALK, ANECDOTE, TALK)[1] == {Kind.TALK}
    assert kinds_of(TALK, ANECDOTE, PITCH, TALK) == [{Kind.TALK}, {Kind.ADVERT}, {Kind.ADVERT}, {Kind.TALK}]


def test_a_sign_off_between_reports_is_patter(kinds_of):
    found = kinds_of(DAY[0][0], "Gwen Talbot, NPR News, Chicago.", DAY[1][0])
    assert found[1] == {Kind.PATTER}
    assert Kind.PATTER not in found[0] | found[2]


def test_warnings_recalls_and_reports_on_companies_are_not_adverts(kinds_of):
    assert not {item.group for item in written_items()} & set(NEVER_ADVERTS)
    assert [item for item in NEVER_ADVERTS if kinds_of(item)[0] & {Kind.ADVERT, Kind.PATTER}] == []


def test_warnings_and_reports_stay_news_when_repeated_over_music(kinds_of):
    assert [item for item in REPORTS if kinds_of(item, evidence=Evidence(0, 1, 1)) != [{Kind.NEWS}]] == []


@pytest.mark.parametrize("evidence", [None, Evidence(0, 1, 1)])
def test_no_warning_or_report_is_hidden_between_two_adverts(kinds_of, evidence):
    found = {item: kinds_of(SUBS, item, GLASSES, evidence=evidence)[1] for item in REPORTS}
    assert [item for item, kinds in found.items() if kinds <= {Kind.ADVERT, Kind.PATTER}] == []


LEAKS = pytest.mark.xfail(reason="an opening that is worded as news joins the report before it", strict=True)


@pytest.mark.parametrize("trailer", [*(pytest.param(text, marks=LEAKS) for text in TRAILERS[:2]), TRAILERS[2]])
def test_a_trailer_between_reports_is_marked_whole(kinds_of, trailer):
    before, found, after = kinds_of(NEVER_ADVERTS[12], trailer, NEVER_ADVERTS[15])
    assert found <= {Kind.ADVERT, Kind.PATTER}
    assert before == after == {Kind.NEWS}


def test_a_programmes_billing_of_its_own_subject_is_talk(kinds_of):
    billing = "Today on the show, why the city closed its busiest bridge, and who is paying for it."
    assert kinds_of(billing, TALK) == [{Kind.TALK}, {Kind.TALK}]


def test_garbling_changes_words_and_stops_but_keeps_each_item():
    items = written_items()
    copies = examples.garbled(items, np.random.default_rng(0))
    assert all(copy.sentences and copy.group == item.group for item, copy in zip(items, copies, strict=True))
    assert np.mean([copy.sentences != item.sentences for item, copy in zip(items, copies, strict=True)]) > 0.5


def test_music_and_repeats_do_not_make_talk_or_news_an_advert(kinds_of):
    found = kinds_of(TALK, *(story[0] for story in DAY), evidence=Evidence(0, 1, 1))
    assert Kind.ADVERT not in set().union(*found)


def test_music_and_repeats_find_more_adverts(encoder):
    items = [item.sentences[:2] for item in written_items() if item.source in ("advert-reads", "advert-anecdotes")]
    talk = split_sentences(TALK)

    def n_found(evidence):
        stretches = [talk + item + talk for item in items]
        sounds = [[Evidence()] * len(talk) + [evidence] * len(item) + [Evidence()] * len(talk) for item in items]
        return sum(judge(s, encoder.encode(s), e).count(Kind.ADVERT) for s, e in zip(stretches, sounds, strict=True))

    assert n_found(Evidence(0, 1, 1)) > n_found(Evidence())


def test_a_mark_teaches_it_like_sentences_and_no_others(kinds_of, encoder):
    monday = (
        "The Hendersons have farmed this valley for five generations. Their cows graze on the hills above the river."
    )
    friday = (
        "For five generations the Hendersons have been farming this valley. Their cows graze the hills over the river."
    )
    assert Kind.ADVERT not in kinds_of(TALK, friday, TALK)[1]
    found = kinds_of(TALK, friday, TALK, marks=marked(encoder, (monday, True)))
    assert found == [{Kind.TALK}, {Kind.ADVERT}, {Kind.TALK}]


def test_the_latest_mark_can_clear_an_advert(kinds_of, encoder):
    found = kinds_of(SUBS, GLASSES, SUBS, marks=marked(encoder, (GLASSES, True), (GLASSES, False)))
    assert not found[1] & {Kind.ADVERT, Kind.PATTER}
    assert kinds_of(SUBS, marks=marked(encoder, (GLASSES, False))) == [{Kind.ADVERT}]


def test_a_days_talk_is_judged_as_its_parts_are(encoder):
    texts = [sentence for _, passage in HOUR for sentence in split_sentences(passage)]
    vectors, n_hours = encoder.encode(texts), 1000
    assert judge(texts * n_hours, np.tile(vectors, (n_hours, 1))) == judge(texts, vectors) * n_hours


@pytest.mark.parametrize("texts", [[], [""], ["…", "?"], ["word " * 500]])
def test_odd_stretches_get_a_kind_for_each_sentence(encoder, texts):
    assert len(judge(texts, encoder.encode(texts), [Evidence()] * len(texts), marked(encoder))) == len(texts)


def test_the_chain_agrees_with_a_sum_over_every_path():
    rng = np.random.default_rng(0)
    logits, going_on, moves = rng.normal(size=(4, 1, 3)), rng.normal(size=(4, 1)), rng.normal(size=(3, 3))
    within = np.array([[1.0, 1, 0], [0, 1, 0], [0, 0, 1]])
    totals = np.zeros((4, 3))
    for path in product(range(3), repeat=4):
        weight = np.exp(logits[range(4), 0, path].sum())
        for step in range(1, 4):
            ways = [moves[path[step - 1], path[step]]]
            if within[path[step - 1], path[step]]:
                ways.append(going_on[step, 0])
            weight *= np.exp(ways).sum()
        totals[range(4), path] += weight
    found = posterior(logits, going_on, moves, within)
    assert np.allclose(found.classes[:, 0], totals / totals[0].sum())
    assert found.log_total == pytest.approx(np.log(totals[0].sum()))
    assert found.goes_on.sum() + found.moves.sum() == pytest.approx(3)


def test_nothing_is_learnt_from_closed_or_held_out_text(tmp_path):
    with (examples.HERE / "labels.tsv").open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    assert {label["set"] for label in labels} <= set(TRAINABLE)
    assert not any(is_held_out(label["document"]) for label in labels)
    with pytest.raises(ValueError, match="licence"):
        training_set(tmp_path, "adverts")
