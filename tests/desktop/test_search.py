"""Search, the watch list and the count of mentions, on words that the test writes."""

import random

import pytest

from airgist.analysis.hits import hits_in
from airgist.errors import AirgistError
from airgist.lexicon.matching.numbers import NUMBER_WORDS
from airgist.lexicon.matching.parts import parts_of
from airgist_host.library.indexing import index_reels
from airgist_host.library.views.mentions import mentions
from airgist_host.library.views.search import Query, filters, results, search
from tests.desktop.written import empty_library, library_of, record_words, spoken
from tests.inputs import airgist, json_lines

FORMS = """About 3,000 people marched through the city. The bridge will cost $2.5 million. 12 people were hurt, and
    seven are in hospital. Prices rose by 40% last year. The children's ward will close on the 21 of March. Doctors say
    that COVID-19 cases are rising in the US this winter. The long-term plan is to improve health care. Listen to us on
    98.5 FM. Mr. O'Brien met her fiancé. Send us an email about the wildfire. The Labor leader criticized the defense
    program. The F B I met J.K. Rowling in nineteen ninety-seven. The rapist was not able to put in a good man."""


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("forms"), FORMS)


def heard(library, text, **narrowed):
    """Return what each match was written as, with a question mark after a guess."""
    hits = search(library, Query(text, **narrowed))
    return [each["heard"] + ("" if each["exact"] else "?") for hit in hits for each in hit["matched"]]


def watched(phrase, text):
    return [hit["heard"] + ("" if hit["exact"] else "?") for hit in hits_in(spoken(text), [phrase])]


SAME = {
    "3,000": ["three thousand", "3000"],
    "$2.5 million": ["two point five million dollars", "$2.5", "$2,500,000"],
    "12": ["twelve"],
    "seven": ["7"],
    "40%": ["40 percent", "forty percent", "forty per cent", "40%"],
    "21": ["21st", "twenty-first"],
    "children's": ["childrens", "children’s"],
    "COVID-19": ["covid19", "covid nineteen"],
    "US": ["U.S.", "US", "U. S."],
    "long-term": ["longterm", "long term"],
    "health care": ["healthcare", "Healthcare"],
    "98.5 FM": ["98.5FM", "ninety-eight point five F.M."],
    "O'Brien": ["obrien"],
    "fiancé": ["fiance"],
    "email": ["e-mail"],
    "wildfire": ["wild fire", "wild fires"],
    "Labor leader criticized the defense program": ["Labour leader criticised the defence programme"],
    "F B I": ["FBI", "F.B.I."],
    "J.K. Rowling": ["JK Rowling", "J. K. Rowling"],
    "nineteen ninety-seven": ["1997"],
}


@pytest.mark.parametrize(("typed", "written"), [(typed, written) for written in SAME for typed in SAME[written]])
def test_search_and_the_watch_list_take_every_form_as_the_same(forms, typed, written):
    assert heard(forms, typed) == watched(typed, FORMS) == [written]


@pytest.mark.parametrize("typed", ["therapist", "notable", "Putin", "Goodman", "Manning", "25", "985", "$12", "7th"])
def test_words_that_only_share_letters_are_not_the_same(forms, typed):
    assert heard(forms, typed) == watched(typed, FORMS) == []


BOTH_WAYS = """1990s = nineteen nineties; '80s = eighties; 1,000,000 = a million; 1.5 million = one and a half million;
    $5.00 = five dollars; $5m = five million dollars; £3bn = £3 billion; 7.30 = 7:30; 7.30 = seven thirty;
    7:00 pm = 7 p.m.; 7:05 = seven oh five; 19:30 = nineteen thirty; 101.1 = one oh one point one; 911 = nine one one;
    9-1-1 = 911; 555-1234 = five five five one two three four; Dr. Lee = Doctor Lee; Mr. Lee = Mister Lee;
    St. Louis = Saint Louis; DeSantis = De Santis; O'Brien = O Brien; enquiry = inquiry; OK = okay"""


@pytest.mark.parametrize("pair", [pair.strip() for pair in BOTH_WAYS.split(";")])
def test_either_form_finds_the_other(tmp_path, pair):
    text = "They said {} today. And then {} again.".format(*pair.split(" = "))
    library = library_of(tmp_path, text)
    for typed in pair.split(" = "):
        assert [hit["exact"] for hit in search(library, Query(f'"{typed}"'))] == [True, True]
        assert [hit["exact"] for hit in hits_in(spoken(text), [typed])] == [True, True]


@pytest.mark.parametrize(
    "typed", ["Maine", "Greene", "Harris", "Julie", "Williams", "Shell", "1 million", "911", "1990", "1.25"]
)
def test_a_word_that_only_shares_a_stem_or_figures_is_no_exact_match(tmp_path, typed):
    text = "In July she'll meet William and Harry on the main green, with half a million from 9/11."
    text += " In the nineteen nineties a quarter of a million paid 125."
    assert not any(hit["exact"] for hit in search(library_of(tmp_path, text), Query(f'"{typed}"')))
    assert not any(hit["exact"] for hit in hits_in(spoken(text), [typed]))


TIMES = ["7:00", "07:00", "seven o'clock", "7 a.m.", "7pm", "seven in the evening"]


@pytest.mark.parametrize("typed", ["7:00", "07:00", "seven o'clock"])
def test_a_time_on_the_hour_finds_that_time_and_no_other_seven(tmp_path, typed):
    text = " ".join(f"It opens at {time} today." for time in TIMES)
    text += " Then seven people paid 700 at 7:30 for 7 days."
    found = heard(library_of(tmp_path, text), f'"{typed}"')
    assert [each.rstrip(".") for each in found[::-1]] == [time.rstrip(".") for time in TIMES]
    assert watched(typed, text) == found[::-1]


@pytest.mark.parametrize("typed", ["seven", "at seven today"])
def test_a_bare_hour_finds_its_time(typed):
    assert len(watched(typed, "It opens at 7:00 today.")) == 1


def test_a_watched_phrase_may_be_as_long_as_a_page():
    assert len(watched(FORMS * 12, FORMS * 12)) == 1


def test_numbers_in_words_read_as_their_figures():
    names = {value: word for word, value in reversed(NUMBER_WORDS.items())}

    def in_words(n):
        for scale in (1000, 100):
            if n >= scale:
                rest = f" {chance.choice(['and ', ''])}{in_words(n % scale)}" if n % scale else ""
                return f"{in_words(n // scale)} {names[scale]}{rest}"
        return names.get(n) or f"{names[n - n % 10]}{chance.choice(' -')}{names[n % 10]}"

    chance = random.Random(0)
    for n in (chance.randrange(10 ** chance.randint(1, 6)) for _ in range(500)):
        assert [part.term for part in parts_of(in_words(n).split())] == [str(n)]
    apart = "one, two and the first hundred of one hundred and two hundred"
    assert " ".join(part.term for part in parts_of(apart.split())) == "1 2 and the 1th 100 of 100 and 200"


def test_any_text_can_be_searched_for_and_then_finds_itself(tmp_path):
    chance, alphabet = random.Random(1), [*"aZ19.,'’-$%&é\u0301ß٣²_*:()я中", " ", " ", "one ", "OR ", "th"]
    texts = ["".join(chance.choices(alphabet, k=chance.randint(1, 8))).split() for _ in range(150)]
    texts = [" ".join(words) for words in texts if parts_of(words) and len(words) == 1]
    library = library_of(tmp_path, " ".join(f"Say {text} again." for text in texts))
    assert [text for text in texts if not search(library, Query(f'"{text}"'))] == []


@pytest.mark.parametrize(
    ("typed", "text", "written"),
    [
        ("Meggs", "The chairman, Megs:40, has resigned.", "Megs"),
        ("Bankman-Fried", "They jailed Sam Bankman Freed:70 today.", "Bankman Freed"),
        ("Kariko", "The prize went to Carrico:30 today.", "Carrico"),
        ("Micheal Perry", "We asked Michael Perry about it.", "Michael Perry"),
        ("Zelenskyy", "President Zelinsky spoke.", "Zelinsky"),
        ("Carlsbad", "It rained in Carl's:30 Bad:60 today.", "Carl's Bad"),
        ("Sean", "We spoke to Shawn:80 today.", "Shawn"),
        ("Indonisia", "Floods have hit Indonesia again.", "Indonesia"),
    ],
)
def test_a_misheard_or_mistyped_name_is_found_as_a_guess(tmp_path, typed, text, written):
    assert heard(library_of(tmp_path, text), typed) == [written + "?"]


def test_a_likely_guess_raises_an_alert_and_ordinary_words_never_do():
    assert watched("Meggs", "The chairman, Megs:40, has resigned.") == ["Megs?"]
    assert watched("Newsom", "For VOA News:60, I'm:60 Scott. The news I'm told is new. Some doubt it.") == []
    assert watched("Rhodes", "The roads are closed.") == []


def test_an_ordinary_word_is_a_guess_only_near_the_name_itself(tmp_path):
    library = library_of(tmp_path, "Mr. Rhodes denied it. Later roads said sorry.")
    record_words(library, "2026-06-01 12:00", spoken("The roads are icy."))
    index_reels(library)
    assert [hit["text"][:5] for hit in search(library, Query("Rhodes"))] == ["Mr. R", "Later"]


def test_a_hit_has_the_times_of_its_own_words(forms):
    words = spoken(FORMS)
    health, care = (next(word for word in words if word.text == text) for text in ("health", "care."))
    (hit,) = search(forms, Query("healthcare"))
    assert hit["matched"] == [
        {"first": 6, "stop": 8, "start": health.start, "end": care.end, "heard": "health care", "exact": True}
    ]


def test_or_parts_alternatives_of_several_words(forms):
    assert heard(forms, 'wildfire OR "bridge will" OR prices year OR unicorn') == [
        "wildfire",
        "Prices",
        "year",
        "bridge will",
    ]
    assert heard(forms, "OR wild fire email OR") == ["email", "wildfire"]
    assert heard(forms, "wildfire or bridge") == []
    with pytest.raises(AirgistError, match="at most 32 words"):
        search(forms, Query(" OR ".join(["flood"] * 33)))


@pytest.fixture(scope="module")
def stations(tmp_path_factory):
    library = empty_library(tmp_path_factory.mktemp("stations"))
    record_words(library, "2026-06-01 09:00", spoken("Meggs met Meggs. Then Megs:30 left."), "Valley FM")
    record_words(library, "2026-06-02 09:00", spoken("Ann Meggs won. Ann told Meggs so."), "Valley FM 2")
    index_reels(library)
    return library


def test_mentions_count_each_time_by_day_and_station_with_guesses_apart(stations):
    counted = mentions(stations, Query("Meggs"), 100)
    first, second = {"exact": 2, "guesses": 1}, {"exact": 2, "guesses": 0}
    assert (counted["exact"], counted["guesses"], counted["is_complete"]) == (4, 1, True)
    assert counted["days"] == {"2026-06-01": first, "2026-06-02": second}
    assert counted["stations"] == {"Valley FM": first, "Valley FM 2": second}
    assert mentions(stations, Query("Ann Meggs"), 100)["exact"] == 2


def test_a_station_is_chosen_by_its_name_or_else_by_a_part_of_it(stations):
    assert filters(stations)["stations"] == ["Valley FM", "Valley FM 2"]
    n_hits = {name: len(search(stations, Query("Meggs", station=name))) for name in ("valley-fm", "valley", "coast")}
    assert n_hits == {"valley-fm": 2, "valley": 4, "coast": 0}


def test_nothing_is_cut_off_without_saying_so(stations):
    assert [results(stations, Query("Meggs"), limit)["has_more"] for limit in (3, 4)] == [True, False]
    done = airgist("search", "Meggs", "--limit", 2, "--json", "--library", stations.root)
    assert (len(json_lines(done)), "Only 2 are shown" in done.stderr) == (2, True)
    done = airgist("mentions", "Meggs", "--limit", 2, "--json", "--library", stations.root)
    assert (json_lines(done)[0]["is_complete"], "more of Meggs" in done.stderr) == (False, True)


def test_the_mentions_command_takes_each_name_as_a_phrase_and_marks_guesses(stations):
    shown = airgist("mentions", "Meggs", "Ann Meggs", "Nobody OR Ann", "--library", stations.root).stdout
    for line in ("Meggs: 4, and 1 guessed by sound", "Ann Meggs: 1", "Nobody OR Ann: 2", "  Valley FM 2  2"):
        assert line in shown.splitlines()
    assert "Valley FM  [sounds like: Megs] Then Megs left." in shown
