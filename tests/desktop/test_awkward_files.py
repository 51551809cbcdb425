"""`summarize` and `add` on files with holes, two speakers or awkward names."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.core.text.segments import SPEECH, Segment
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.inputs.audio import Lane
from airgist_host.inputs.merging import merged
from airgist_host.inputs.recording import Recording
from airgist_host.inputs.second_pass import _LaneAudio
from airgist_host.library.library import Library
from airgist_host.library.runs.sound import clip
from airgist_host.library.views.search import Query, search
from tests.inputs import airgist, error_rate, json_lines
from tests.media import Sound, encoded, jumping, side_by_side

TINY = ("--model", "tiny.en", "--threads", "1")


@pytest.fixture(scope="module")
def first(bulletin):
    return bulletin[: 12 * SAMPLE_RATE]


@pytest.fixture(scope="module")
def second(bulletin):
    return bulletin[20 * SAMPLE_RATE : 32 * SAMPLE_RATE]


@pytest.fixture(scope="module")
def results(tmp_path_factory, first, second):
    files = {
        "first": encoded("matroska", Sound(first, "flac")),
        "second": encoded("matroska", Sound(second, "flac")),
        "hole": encoded("matroska", Sound(np.concatenate([first, second]), "pcm_s16le", stamp=jumping(12, 1e6))),
        "sides": encoded("matroska", Sound(side_by_side(first, second), "flac")),
        "tracks": encoded("matroska", Sound(first, "flac"), Sound(second, "flac")),
        "twice": encoded("matroska", Sound(first, "flac"), Sound(first, "flac")),
    }
    folder = tmp_path_factory.mktemp("awkward")
    for name, data in files.items():
        (folder / name).write_bytes(data)
    done = airgist("summarize", "--json", *TINY, *(folder / name for name in files))
    return dict(zip(files, json_lines(done), strict=True))


def text(result):
    return " ".join(word["text"] for word in result["words"])


def test_words_after_a_hole_have_the_files_times(results):
    (gap,) = (segment for segment in results["hole"]["segments"] if segment["kind"] == "gap")
    assert (gap["start"], gap["end"]) == pytest.approx((12, 1e6 + 12), abs=0.2)
    expected_s = 1e6 + 12 + results["second"]["words"][-1]["end"]
    assert results["hole"]["words"][-1]["end"] == pytest.approx(expected_s, abs=0.5)


@pytest.mark.parametrize("name", ["sides", "tracks"])
def test_two_who_speak_at_once_are_both_recognised(results, name):
    def in_any_order(*names):
        return " ".join(sorted(word for name in names for word in text(results[name]).lower().split()))

    assert error_rate(in_any_order("first", "second"), in_any_order(name)) < 0.25
    starts = [word["start"] for word in results[name]["words"]]
    assert starts == sorted(starts)


def test_speech_that_two_tracks_share_is_there_once(results):
    assert error_rate(text(results["first"]), text(results["twice"])) < 0.1


def lane(text, start_s):
    starts = [to_samples(start_s + i / 2) for i in range(len(text.split()) + 1)]
    words = [make_word(word, starts[i], starts[i + 1], 0.9) for i, word in enumerate(text.split())]
    return Recording(Path(), Transcript(words), [Segment(0, starts[-1], SPEECH)], sound=np.zeros((len(words), 1)))


def test_overlapping_sentences_stay_whole_and_keep_their_bounds():
    words = merged([lane("The river rose all through the night.", 1), lane("Our shop was shut by noon.", 2)]).transcript
    assert " ".join(words.texts) == "The river rose all through the night. Our shop was shut by noon."
    assert [words.starts[0], words.ends[6], words.starts[7], words.ends[12]] == list(map(to_samples, (1, 4.5, 2, 5)))
    assert list(words.starts) == sorted(words.starts)


def test_an_interjection_leaves_the_other_speakers_times_alone():
    long = lane("The river rose all through the night.", 1)
    words = merged([long, lane("Yes.", 2)]).transcript
    assert (words.texts[7:], words.starts[:7]) == (["Yes."], long.transcript.starts)


def test_the_second_pass_gets_its_own_speakers_audio_after_a_hole(tmp_path, first, second):
    sides = side_by_side(first, second / 2)
    (path := tmp_path / "call.mkv").write_bytes(encoded("matroska", Sound(sides, "pcm_s16le", stamp=jumping(4, 100))))
    with AudioFile(path) as audio:
        samples = _LaneAudio(audio, Lane(0, 1)).read(SampleSpan(to_samples(106), to_samples(109)))
    assert np.corrcoef(samples, second[to_samples(6) : to_samples(9)])[0, 1] > 0.95


def add(folder, *arguments):
    return airgist("add", "--library", folder / "library", *TINY, *arguments, TZ="UTC")


def places(folder, words):
    hits = search(Library(folder / "library"), Query(words))
    return [(hit["station"], time.strftime("%F %H:%M", time.gmtime(hit["utc_ms"] / 1000))) for hit in hits]


def test_an_added_file_keeps_its_times_and_they_can_be_corrected(tmp_path, first, second):
    path = tmp_path / os.fsdecode("caf\u00e9.mkv".encode("latin-1"))
    sound = Sound(np.concatenate([first, second]), "pcm_s16le", stamp=jumping(12, 3 * 3600))
    path.write_bytes(encoded("matroska", sound))
    assert "missing" in add(tmp_path, path, "--at", "2062-03-01 07:00").stderr
    assert places(tmp_path, "bridge") == [("café", "2062-03-01 10:00")]
    library = Library(tmp_path / "library")
    samples = np.concatenate(list(clip(library, library.card.reels()[0].run, *map(to_samples, (10812, 10824)))))
    assert np.corrcoef(samples, second)[0, 1] > 0.5

    assert "corrected" in add(tmp_path, path, "--at", "2026-03-01 07:00").stdout
    assert places(tmp_path, "bridge") == [("café", "2026-03-01 10:00")]
    assert "corrected" in add(tmp_path, path, "--station", "Coast FM").stdout
    assert "corrected" not in add(tmp_path, path).stdout
    assert places(tmp_path, "bridge") == [("Coast FM", "2026-03-01 10:00")]


def test_two_adds_of_one_file_at_once_add_it_once_and_whole(tmp_path, second):
    (path := tmp_path / "news.flac").write_bytes(encoded("flac", Sound(second, "flac")))
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda _: add(tmp_path, path), range(2)))
    assert sorted(one.stdout.removeprefix(str(path)) for one in done) == [
        ": added.\n",
        ": is already in the library.\n",
    ]
    assert len(places(tmp_path, "bridge")) == len(list(tmp_path.glob("library/reels/*/*.opus"))) == 1


def test_a_file_whose_times_leave_the_calendar_is_refused(tmp_path, first):
    (path := tmp_path / "far.mkv").write_bytes(encoded("matroska", Sound(first, "pcm_s16le", stamp=jumping(6, 3e14))))
    assert "not added" in add(tmp_path, path).stderr
    assert not list(tmp_path.glob("library/reels/*"))
