"""One set of tests for every engine, through the command and through the box."""

import os
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

from airgist.analysis.analyst import Analyst
from airgist.analysis.restoring import Restorer, span_of
from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.card.layout import Card
from airgist.card.words_log import read_text
from airgist.core.text.words import UNKNOWN, UNTIMED
from airgist.errors import AirgistError
from airgist.recognition.catalogue import obtain, open_engine
from tests.box.rig import command, status
from tests.inputs import DAY, airgist, error_rate, json_lines, silence, speak
from tests.models import sherpa_layouts
from tests.recognition.make_tones import tones

CTC, TONES = "wav2vec2-base-960h", Path(__file__).with_name("tones")
# Whether each gives times, and posteriors.
GIVES = {"whisper": (True, True), "ctc": (True, True), "sherpa ctc": (True, False), "sherpa whisper": (False, False)}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sherpa")
    return {
        "whisper": obtain("tiny.en"),
        "ctc": obtain(CTC),
        "sherpa ctc": sherpa_layouts.export_ctc(folder / "ctc"),
        "sherpa whisper": sherpa_layouts.export_whisper(folder / "whisper", "tiny.en"),
        "sherpa transducer": sherpa_layouts.export_transducer(folder / "transducer"),
        "tflite": TONES,
    }


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """Five seconds of silence, then a report."""
    path = tmp_path_factory.mktemp("talk") / "talk.flac"
    write_audio(path, np.concatenate([silence(5), speak(DAY[2][0]), silence(1)]), "flac")
    return path


@pytest.mark.parametrize("kind", GIVES)
def test_the_command_gives_what_the_engine_has_and_no_more(models, talk, kind):
    (result,) = json_lines(airgist("summarize", "--json", "--model", models[kind], talk))
    words, (passage,) = result["words"], [p for story in result["stories"] for p in story["summary"]]
    has_times, has_posteriors = GIVES[kind]
    assert error_rate(DAY[2][0], " ".join(word["text"] for word in words)) < 0.25
    assert "dolphins" in result["keywords"]
    assert words[0]["text"][0].isupper()
    assert sum(word["text"].endswith(".") for word in words) >= 2  # of three sentences; CTC engines give no marks
    assert 4 < passage["start"] < passage["end"] <= result["duration"]
    assert {word["start"] is not None for word in words} == {has_times}
    assert {word["confidence"] is not None for word in [*words, passage]} == {has_posteriors}
    if has_times:
        assert words[0]["start"] == pytest.approx(5, abs=0.3)
        assert words[-1]["end"] == pytest.approx(result["duration"] - 1.4, abs=0.5)


@pytest.mark.parametrize("kind", GIVES)
def test_the_box_keeps_the_engines_words(models, talk, kind, tmp_path):
    done = command("run", "--card", tmp_path, "--model", models[kind], "--input", talk, "--display", "none")
    assert (done.returncode, status(tmp_path)["seconds"]["pending"]) == (0, 0)
    (text,) = read_text(Card(tmp_path).reels())
    assert error_rate(DAY[2][0], " ".join(text.transcript.texts)) < 0.25
    assert (not text.transcript.flags[0] & UNTIMED, text.transcript.confidences[0] != UNKNOWN) == GIVES[kind]
    (placed,) = Restorer(text, Analyst()).stories(span_of(text.stories[0]).__eq__)
    assert len(text.transcript.quote(*placed.summary.quotes[0]).split()) > 4
    assert text.transcript.texts[0][0].isupper()


def test_what_a_model_lacks_is_said_plainly(models, talk):
    shown = " ".join(airgist("summarize", "--model", models["sherpa whisper"], talk).stdout.split())
    assert "gives no word times" in shown
    assert "gives no posteriors" in shown


def test_a_transducers_own_times_and_posteriors_are_used(models):
    noise = np.random.default_rng(0).standard_normal(SAMPLE_RATE // 2, np.float32)
    samples = np.concatenate([silence(1), 0.01 * noise, silence(1), 0.3 * noise, silence(1)])
    words = open_engine(str(models["sherpa transducer"]), 1).submit(0, samples)[0].words
    quiet, loud = ([w for w in words if abs(w.start / SAMPLE_RATE - middle) < 0.3] for middle in (1.25, 2.75))
    assert {word.text for word in words} == {"loud"}
    assert len(quiet) + len(loud) == len(words)
    assert quiet[len(quiet) // 2].log_posteriors < loud[len(loud) // 2].log_posteriors < (0,)


def test_a_tflite_model_is_decoded_across_its_fixed_input():
    text = "cab abba baa cc " * 3 + "a"
    heard = open_engine(str(TONES), 1).submit(0, np.concatenate([silence(0.5), tones(text)]))[0]
    assert " ".join(word.text for word in heard.words) == text
    assert heard.words[-1].start / SAMPLE_RATE == pytest.approx(0.5 + 0.14 * (len(text) - 1), abs=0.03)
    assert -0.2 < heard.mean_log_posterior < 0


@pytest.mark.parametrize("harm", ["cut", "missing"])
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("ctc", "vocab.json"),
        ("tflite", "model.tflite"),
        ("whisper", "model.json"),
        ("sherpa ctc", "tokens.txt"),
        ("sherpa transducer", "decoder-epoch-1.onnx"),
        ("sherpa transducer", "joiner-epoch-1.onnx"),
    ],
)
def test_a_damaged_or_missing_file_is_named(models, tmp_path, kind, name, harm):
    folder = Path(shutil.copytree(models[kind], tmp_path / "model", copy_function=os.symlink))
    start = (folder / name).read_bytes()[:30]
    (folder / name).unlink()
    if harm == "cut":
        (folder / name).write_bytes(start)
    with pytest.raises(AirgistError, match=name.split("-")[0]):
        open_engine(str(folder), 1)


@pytest.mark.parametrize(("name", "metadata"), [("encoder", {"decode_chunk_len": "32"}), ("decoder", {})])
def test_a_model_that_sherpa_would_exit_on_gets_an_error(tmp_path, name, metadata):
    path = sherpa_layouts.export_transducer(tmp_path) / f"{name}-epoch-1.onnx"
    onnx.helper.set_model_props(model := onnx.load(path), metadata)
    onnx.save(model, path)
    with pytest.raises(AirgistError, match=path.name):
        open_engine(str(tmp_path), 1)
