"""The box, the library and `summarize` tell the same stories, and the desktop shows what the box wrote."""

import json
from datetime import date

import numpy as np
import pytest

from airgist.analysis.analyst import Analyst
from airgist.analysis.blocks import BlockCutter
from airgist.analysis.choices import Choices
from airgist.analysis.summaries import analyse
from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.card.words_log import read_text
from airgist.core.text.spans import WordSpan
from airgist_host.library.changes.teaching import owners_examples
from airgist_host.library.indexing import index_span
from airgist_host.library.library import Library
from airgist_host.library.runs.sound import clip
from airgist_host.library.views.days import day_view
from airgist_host.library.views.stories import span_view, story_span
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import Folder
from tests.adverts import ADVERTS
from tests.box.rig import Rig
from tests.inputs import DAY, airgist, json_lines, silence, speak, typed

TODAY = date(2027, 1, 10)
SCRIPT = [DAY[0][0], DAY[1][0], ADVERTS[0], DAY[2][0], DAY[0][1], ADVERTS[0], DAY[3][0]]


def recorded(folder, settings=""):
    rig = Rig(folder, settings=f'watch = ["Kilmorrach", "road"]\n{settings}').start()
    for text in SCRIPT:
        rig.play(np.concatenate([speak(text, "john" if text in ADVERTS else "ljspeech"), silence(1.5)]))
    rig.recorder.stop("the box was stopped")
    worker = rig.worker()
    worker.work()
    worker.close_day()
    return rig


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUNTIME_DIRECTORY", str(tmp_path_factory.mktemp("live")))
        return recorded(tmp_path_factory.mktemp("card"))


@pytest.fixture
def library(rig, tmp_path):
    library = Library(tmp_path / "library", create=True)
    pull_from(Folder(rig.card.root), library)
    return library


def opened(library, place):
    return span_view(library, place["run"], story_span(library, place["run"], place["start"]))


def quotes_of(story):
    return [" ".join(word[0] for word in story["words"][first:stop]) for first, stop in story["summary"]]


def told(entries):
    def texts(quotes):
        return [quote["text"] for quote in quotes]

    return [
        (e["headline"], e["kind"], e["keywords"], len(e["heard"]), texts(e["summary"]), texts(e["later"]))
        for e in entries
    ]


def change(library, kind, place, **fields):
    run, start, end = place["run"], place["start"], place["end"]
    library.note({"type": kind, "run": run, "start": start, "end": end, **fields})
    index_span(library, run, start, end)
    return day_view(library, TODAY)


def test_a_box_and_a_pull_give_the_stories_quotes_and_digest_that_summarize_gives(rig, library, tmp_path):
    run, path = rig.recorder.run, tmp_path / "aired.wav"
    write_audio(path, np.concatenate(list(clip(library, run, 0, rig.n_played))), "pcm_f32le")
    (result,) = json_lines(airgist("summarize", "--json", "--model", "tiny.en", path))
    (digest,) = json_lines(airgist("summarize", "--json", "--digest", "--model", "tiny.en", path))
    (text,) = read_text(library.card.reels())
    assert len(result["stories"]) >= 3
    assert [story["start"] for story in result["stories"]] == [r["start"] / SAMPLE_RATE for r in text.stories]
    for story, record in zip(result["stories"], text.stories, strict=True):
        assert story["keywords"] == record["keywords"]
        shown = opened(library, {"run": run, "start": record["start"]})
        assert len(record["summary"]) == len(story["summary"])
        in_digest = [
            q["text"]
            for e in digest["stories"]
            for q in e["summary"]
            if q["start"] >= story["start"] and q["end"] <= story["end"]
        ]
        assert quotes_of(shown) == ([passage["text"] for passage in story["summary"]] or in_digest)
    assert told(day_view(library, TODAY)["stories"]) == told(digest["stories"] + digest["rest"])


def test_each_entry_opens_under_its_headline_with_its_quotes(library):
    entries = [entry for entry in day_view(library, TODAY)["stories"] if entry["summary"]]
    assert entries
    for entry in entries:
        story = opened(library, entry["summary"][0])
        assert (story["id"], story["headline"]) == (entry["id"], entry["headline"])
        assert {quote["text"] for quote in entry["summary"]} <= set(quotes_of(story))


def test_the_day_is_the_digest_that_the_box_wrote(rig, tmp_path):
    library = Library(tmp_path / "library", create=True)
    (path,) = rig.card.digests.iterdir()
    original, digest = path.read_bytes(), json.loads(path.read_bytes())
    digest["stories"][0]["headline"] = "As only the box could have put it"
    path.write_text(json.dumps(digest))
    try:
        pull_from(Folder(rig.card.root), library)
    finally:
        path.write_bytes(original)
    assert day_view(library, TODAY)["stories"][0]["headline"] == "As only the box could have put it"


def test_a_day_with_no_digest_is_made_from_the_boxs_stories(rig, library, tmp_path):
    written = day_view(library, TODAY)["stories"]
    for path in library.root.glob("cards/*/digests/*"):
        path.unlink()
    index_span(library, rig.recorder.run, 0, 1)
    assert day_view(library, TODAY)["stories"] == written


def test_the_boxs_method_and_length_are_what_the_owner_reads(library, tmp_path):
    other = Library(tmp_path / "other", create=True)
    pull_from(Folder(recorded(tmp_path / "card", 'method = "lead"\nper_minute = 10').card.root), other)
    usual, fuller = (list(day_view(each, TODAY)["stories"]) for each in (library, other))
    assert sum(len(entry["summary"]) for entry in fuller) > sum(len(entry["summary"]) for entry in usual)
    story = opened(other, fuller[0]["summary"][0])
    assert (story["method"], story["per_minute"]) == ("lead", 10)


def test_an_airing_that_the_owner_says_is_no_advert_is_in_the_digest_and_the_other_stays_listed(library):
    first, second = day_view(library, TODAY)["adverts"]
    day = change(library, "advert", first, advert=False)
    assert [advert["start"] for advert in day["adverts"]] == [second["start"]]
    places = [place for entry in day["stories"] for place in entry["heard"]]
    assert any(place["start"] < first["end"] and first["start"] < place["end"] for place in places)
    assert {example["advert"] for example in owners_examples(library)} == {False}


def test_a_story_that_the_owner_calls_an_advert_leaves_the_digest_and_the_others_stay_as_they_were(library):
    before = day_view(library, TODAY)["stories"]
    (text,) = read_text(library.card.reels())
    single_stories = [[(story["start"], story["end"])] for story in text.stories]
    marked = next(entry for entry in before if [(p["start"], p["end"]) for p in entry["heard"]] in single_stories)
    day = change(library, "advert", marked["heard"][0], advert=True)
    assert told(day["stories"]) == told(entry for entry in before if entry is not marked)
    assert any(advert["start"] <= marked["heard"][0]["start"] < advert["end"] for advert in day["adverts"])


def test_a_correction_reaches_the_digest_the_hits_and_the_json_export(library, tmp_path):
    before = day_view(library, TODAY)
    hit = before["hits"][0]
    story_id = opened(library, hit)["id"]
    day = change(library, "correction", hit, text="Kilmorrach")
    assert (day["hits"][0]["phrase"], day["hits"][0]["start"]) == ("Kilmorrach", hit["start"])
    assert len(day["hits"]) == len(before["hits"])
    assert opened(library, hit)["id"] == story_id

    quote = day["stories"][0]["summary"][0]
    word = next(word for word in opened(library, quote)["words"] if word[1] >= quote["start"] + SAMPLE_RATE)
    change(library, "correction", {"run": quote["run"], "start": word[1], "end": word[2]}, text="Zanzibar")
    airgist("export", tmp_path / "day.json", "--library", library.root)
    exported = json.loads((tmp_path / "day.json").read_text())
    assert all("Kilmorrach" in json.dumps(exported[part]) for part in ("hits", "sentences"))
    assert all("Zanzibar" in json.dumps(exported[part]) for part in ("stories", "sentences"))


@pytest.mark.parametrize("n_words_at_once", [37, 900])
def test_blocks_do_not_depend_on_how_the_words_arrive(n_words_at_once):
    speech = typed([wording for k in range(3) for wordings in DAY for wording in wordings[k : k + 1]] * 3).speech
    analyst, cutter, n_done, spans = Analyst(), BlockCutter(), 0, []
    n_words = len(speech.transcript)
    for stop in [*range(0, n_words, n_words_at_once), n_words]:
        for block in list(cutter.cut(speech.part(WordSpan(n_done, stop)), analyst, is_final=stop == n_words)):
            spans += [(n_done + story.span.first, n_done + story.span.stop) for story in block.stories]
            n_done += block.n_words
    assert n_words > 4000
    assert spans == [summary.story.span for summary in analyse(speech, analyst, Choices()).summaries]


def test_the_analysis_leaves_its_input_as_it_was():
    speech = typed(["Good evening, and welcome to the programme.", DAY[0][0], ADVERTS[0]]).speech
    flags = list(speech.transcript.flags)
    assert list(analyse(speech, Analyst(), Choices()).transcript.flags) != flags
    assert (list(speech.transcript.flags), speech.transcript.findings) == (flags, {})


@pytest.mark.parametrize(
    "option",
    [("--method", "vsm"), ("--ratio", "1"), ("--per-minute", "10"), ("--ngram", "8"), ("--keywords", "1")],
    ids=lambda option: option[0],
)
def test_each_option_changes_a_digest(tmp_path, option):
    (tmp_path / "day.txt").write_text("\n\n".join(" ".join(wordings) for wordings in DAY[:4]))
    usual, other = (airgist("summarize", "--digest", "--json", *some, tmp_path / "day.txt") for some in ((), option))
    assert json_lines(usual) != json_lines(other)
