import numpy as np
import pytest

from airgist.analysis.analyst import Analyst
from airgist.analysis.restoring import Restorer
from airgist.analysis.second_pass.candidates import candidates
from airgist.analysis.second_pass.reconciling import reconciled
from airgist.audio.encoding import write_audio
from airgist.box.worker.second_pass import larger_model
from airgist.card.words_log import read_text
from airgist.core.summary.methods.gist import gist
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.text.spans import SampleSpan, WordSpan
from airgist.core.text.words import REFINED, Transcript
from airgist.lexicon.words import make_word
from airgist_host.library.library import Library
from airgist_host.library.views.search import Query, search
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import Folder
from airgist_models.confidence.judging import separation_and_error, verdicts
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level
from tests.box.rig import Rig
from tests.inputs import DAY, airgist, error_rate, json_lines, run_pipeline, speak, words_of

# Any one rare name lies at the edge of what a model gets right, and the samples differ a little between processors:
# libopus encodes with SSE's approximate reciprocals, which Intel and AMD round differently. So no test rests on one.
NAMES = ("Kilmorrach", "Bradwyck", "Tolverne", "Marlowby", "Denholme")
NAMED = (
    "The bridge at Kilmorrach was closed on Monday after the river rose by two metres. "
    "Farmers near Bradwyck moved their sheep to higher ground. The school in Tolverne will stay shut this week. "
    "Engineers from Marlowby are checking the road, and a shelter has opened in Denholme for the night."
)
UNNAMED = "Officers said that they would kill more rats in the old market before the spring."


def names_in(text):
    return [name for name in NAMES if name in text]


def noisy(text, snr_db):
    return channels.am(snr_db)(at_level(speak(text), -23), -23, np.random.default_rng(0))


def heard(path, *options):
    return json_lines(airgist("summarize", "--json", "--model", "tiny.en", *options, path))[0]


def test_confidence_is_the_chance_of_being_right(engine):
    text = " ".join(story[1] for story in DAY[:12])
    words = words_of(run_pipeline(engine, noisy(text, 3)))
    judged = [(w.confidence, v) for w, v in zip(words, verdicts(text, [w.text for w in words]), strict=True)]
    confidences, right = zip(*(pair for pair in judged if pair[1] is not None), strict=True)
    area, error = separation_and_error(confidences, right)
    assert 0.03 < 1 - np.mean(right) < 0.5
    assert area > 0.8
    assert error < 0.08


def test_a_second_pass_has_fewer_errors_and_is_surer_of_what_it_confirms(tmp_path):
    text = " ".join(story[0] for story in DAY)  # in fewer, one or two words would decide it
    write_audio(tmp_path / "a.flac", noisy(text, 4), "flac")
    first, second = heard(tmp_path / "a.flac"), heard(tmp_path / "a.flac", "--ratio", 1, "--refine")
    rates = [error_rate(text, " ".join(word["text"] for word in result["words"])) for result in (first, second)]
    assert rates[1] < rates[0]
    before = {(word["text"], word["start"]): word["confidence"] for word in first["words"]}
    refined = [word for word in second["words"] if word.get("refined")]
    rises = [w["confidence"] >= before[w["text"], w["start"]] for w in refined if (w["text"], w["start"]) in before]
    assert 10 < len(refined) < len(second["words"])
    assert np.mean(rises) > 0.9


def offered(confidences, length):
    """The sentences, of three, that a second pass is given when some of their words have these confidences."""
    text = "The river flooded farms near Kilmorrach. The river flooded roads overnight. Nobody minded much."
    words = [make_word(w, 4000 * i, 4000 * (i + 1), confidences.get(w, 0.99)) for i, w in enumerate(text.split())]
    spans = [WordSpan(0, 6), WordSpan(6, 11), WordSpan(11, 14)]
    chosen = candidates([Story(Transcript(words), spans)], length, Settings(), gist, [], 1)
    return [spans.index(candidate.span) for candidate in chosen]


def test_only_doubtful_sentences_and_doubtful_names_are_heard_again():
    assert offered({}, Length(ratio=1)) == []
    assert offered({"farms": 0.6}, Length(ratio=1)) == []
    assert offered({"Kilmorrach.": 0.6}, Length(ratio=1)) == [0]
    assert offered({"roads": 0.5, "overnight.": 0.5}, Length(ratio=1)) == [1]


def test_a_sentence_that_only_doubt_keeps_from_the_summary_is_heard_again():
    hopeless = dict.fromkeys(("farms", "near", "Kilmorrach.", "minded", "much."), 0.05)
    assert offered(hopeless, Length()) == [0]


def test_a_listed_name_is_spelt_as_listed_where_it_was_said_and_nowhere_else(tmp_path):
    write_audio(tmp_path / "a.flac", speak(f"{NAMED} {UNNAMED}"), "flac")
    options = [part for name in (*NAMES, "Springer", "Tanaka") for part in ("--name", name)]
    plain, named = (
        " ".join(word["text"] for word in heard(tmp_path / "a.flac", "--refine", "--ratio", 1, *some)["words"])
        for some in ((), options)
    )
    assert len(names_in(named)) > len(names_in(plain))
    assert all(named.count(name) <= 1 for name in NAMES)
    assert "Springer" not in named
    assert "Tanaka" not in named


@pytest.mark.parametrize(
    ("first", "confidence", "kept"),
    [
        ("near Mill brick today", 0.4, True),
        ("near Holbrook today", 0.97, False),
        ("near noon today", 0.4, False),
        ("near today", 0.4, False),
    ],
)
def test_a_suggested_name_replaces_only_doubtful_words_that_sound_like_it(first, confidence, kept):
    def words(text):
        return [make_word(word, 100 * i, 100 * i + 90, confidence) for i, word in enumerate(f"it fell {text}".split())]

    joined = reconciled(words(first), words("near Millbrook today"), SampleSpan(0, 900), ["Millbrook"])
    result = " ".join(word.text for word in joined)
    assert result == f"it fell {'near Millbrook today' if kept else first}"


@pytest.mark.parametrize(("confidence", "kept"), [(0.8, "Bombay"), (0.2, "Mumbai")])
def test_the_second_pass_gives_way_where_it_is_far_less_sure(confidence, kept):
    def words(name, sureness):
        return [make_word(w, 100 * i, 100 * i + 90, sureness) for i, w in enumerate(f"it fell on {name} today".split())]

    joined = reconciled(words("Mumbai", 0.9), words("Bombay", confidence), SampleSpan(0, 900), [])
    assert joined[3].text == kept


@pytest.mark.parametrize(("load", "free_mb", "model"), [(0.2, 500, "base.en"), (0.6, 500, None), (0.2, 60, None)])
def test_the_box_refines_only_where_time_and_memory_allow(load, free_mb, model):
    assert larger_model("tiny.en", load, free_mb) == model


def test_the_box_refines_when_idle_and_the_desktop_gets_the_better_words(tmp_path):
    rig = Rig(tmp_path / "card", settings=f"watch = {list(NAMES)}\nper_minute = 10").start()
    rig.play(speak(f"{NAMED} {DAY[0][0]}"))
    rig.recorder.stop("the box was stopped")
    worker, library = rig.worker(), Library(tmp_path / "library", create=True)
    worker.work()
    worker._pace.note(0, 1e6)  # whatever else this machine is doing
    pull_from(Folder(rig.card.root), library)
    first_names = names_in(rig.text())

    worker.refine(available_mb=1000)
    (text,) = read_text(rig.card.reels())
    gained = [name for name in names_in(rig.text()) if name not in first_names]
    assert gained
    assert any(flags & REFINED for flags in text.transcript.flags)
    assert {story["refined"] for story in text.stories} == {True}
    assert all(placed.summary.quotes for placed in Restorer(text, Analyst()).stories(lambda _: True))
    assert rig.live.read("worker")["model"] == "tiny.en"
    pull_from(Folder(rig.card.root), library)
    assert all([hit["exact"] for hit in search(library, Query(name))] == [True] for name in gained)

    log = rig.card.reels()[0].words_log.read_bytes()
    worker.refine(available_mb=1000)
    assert rig.card.reels()[0].words_log.read_bytes() == log


@pytest.mark.parametrize(("last_word_samples", "spans"), [(4000, [(0, 3), (3, 6)]), (0, [])])
def test_no_revision_can_take_a_neighbours_word_with_it(last_word_samples, spans):
    starts = [0, 4000, 8000, *(8000 + last_word_samples + 4000 * i for i in range(3))]
    texts = ["Rivers", "rose", "overnight.", "Bridges", "closed", "early."]
    words = Transcript(map(make_word, texts, starts, [*starts[1:], starts[-1] + 4000]))
    chosen = candidates([Story(words, [WordSpan(0, 3), WordSpan(3, 6)])], Length(ratio=1), Settings(), gist, [], 1)
    assert [candidate.span for candidate in chosen] == spans
