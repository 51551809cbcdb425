"""A looped forecast is one entry, with what changed."""

from datetime import date

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.digest import digest_of
from airgist.analysis.restoring import Placed
from airgist.analysis.speech import Speech, samples_of
from airgist.analysis.summaries import analyse, spare_quotes
from airgist.audio import SAMPLE_RATE
from airgist.core.text.words import Transcript
from airgist.lexicon.words import make_word
from airgist_host.library.indexing import index_reels
from airgist_host.library.views.day_content import day_content
from tests.bench.changed_figures import is_hidden
from tests.desktop.written import empty_library, record_words, spoken
from tests.inputs import DAY
from tests.weather import Figures, cycle

WORD, PAUSE = SAMPLE_RATE // 3, 2 * SAMPLE_RATE


def rounds(*changes):
    figures, said = Figures(), []
    for change in changes:
        figures = figures._replace(minute=figures.minute + 2, **change)
        said.append(" ".join(cycle(figures)))
    return said


def entries(*runs):
    placed, analyst = [], Analyst()
    for number, texts in enumerate(runs):
        said = [(text, n_pauses) for n_pauses, item in enumerate(texts) for text in item.split()]
        starts = [i * WORD + n_pauses * PAUSE for i, (_, n_pauses) in enumerate(said)]
        words = Transcript(make_word(text, at, at + WORD, 0.9) for (text, _), at in zip(said, starts, strict=True))
        words, summaries, _ = analyse(Speech(words, []), analyst, Choices())
        for each in summaries:
            placed.append(Placed(str(number), samples_of(words, each.story.span), each, spare_quotes(each, Choices())))
    return digest_of(placed, Choices())


def changed(entry):
    return [quote["text"] for quote in entry["later"]]


def test_a_loop_is_one_entry_with_the_latest_of_each_figure_and_all_new_wording():
    statement = "Strong thunderstorms with hail will reach the northern hills within the hour."
    changes = [{}, {}, {"temperature": 55}, {"hazard": "warning"}, {"temperature": 57}, {"extra": statement}]
    (entry,) = entries(rounds(*changes, {"low": "upper 20s"}, {}, {}))
    assert (entry["kind"], len(entry["heard"])) == ("weather", 9)
    assert changed(entry) == [
        "A flood warning is in effect for the lower valley until Tuesday evening.",
        "At Millbrook it was cloudy, the temperature was 57 degrees, and the humidity was 81 percent.",
        statement,
        "Tonight, rain likely after midnight, with lows in the upper 20s.",
    ]
    assert entry["summary"] and all(quote["end"] <= entry["heard"][0]["end"] for quote in entry["summary"])


def test_another_spelling_a_lost_sentence_and_a_figure_misheard_once_are_no_change():
    said = rounds({}, {}, {}, {"wind": 20}, {"wind": 12})
    for old, new in (("54", "fifty-four"), ("30s", "thirties"), ("81 percent", "81%"), ("5:42", "five forty two")):
        said[1] = said[1].replace(old, new)
    said[1] = said[1].replace("Millbrook", "Mill broke").replace("watch is", "watches")
    said[2] = said[2].replace("Wednesday, partly sunny and cooler, with highs in the upper 40s.", "")
    (entry,) = entries(said)
    assert changed(entry) == []


def test_a_loop_is_one_entry_across_a_retune_and_other_stories_keep_theirs():
    said = rounds({}, {}, {}, {"waves": 7}, {}, {})
    found = entries(said[:3], [DAY[3][0]], [DAY[1][0], *said[3:]])
    (loop,) = [entry for entry in found if entry["kind"] == "weather"]
    assert changed(loop) == ["South winds 15 to 20 knots, with seas around 7 feet and patchy fog."]
    assert sorted(entry["heard"][0]["run"] for entry in found if entry is not loop) == ["1", "2"]


def test_stations_with_no_names_are_told_apart_by_their_places():
    valley = rounds({}, {}, {}, {"waves": 7}, {}, {})
    coast = rounds({"temperature": 31, "waves": 9}, {}, {})
    for old, new in (("Millbrook", "Astoria"), ("Harbor Valley", "Oregon Coast"), ("Harbor Point", "Cannon Beach")):
        coast = [each.replace(old, new).replace("K E C", "W X L") for each in coast]
    found = entries(valley[:3], coast, valley[3:])
    assert [({place["run"] for place in entry["heard"]}, changed(entry)) for entry in found] == [
        ({"0", "2"}, ["South winds 15 to 20 knots, with seas around 7 feet and patchy fog."]),
        ({"1"}, []),
    ]


def test_each_named_station_keeps_its_own_loop_even_of_the_same_places(tmp_path):
    library, words = empty_library(tmp_path), spoken(" ".join(rounds({}, {}, {})))
    heard = {"09:00": "Valley", "10:00": "Coast", "11:00": "Valley"}
    runs = [record_words(library, f"2026-06-01 {time}", words, station) for time, station in heard.items()]
    assert index_reels(library) == []
    found = day_content(library, date(2026, 6, 1))["stories"]
    assert [{place["run"] for place in entry["heard"]} for entry in found] == [{runs[0], runs[2]}, {runs[1]}]


def test_news_that_comes_round_is_no_forecast():
    assert {entry["kind"] for entry in entries([DAY[1][0], DAY[3][0], DAY[5][0]] * 4)} == {"news"}


def test_the_words_of_a_repeat_are_reused_but_never_over_a_changed_figure():
    assert is_hidden(54, 54, "john", 25)
    assert not is_hidden(15, 50, "john", 25)
