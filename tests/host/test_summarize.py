import os

import pytest

from airgist.audio.encoding import write_audio
from airgist.recognition.catalogue import READER, companion_folder, obtain_companion
from tests.inputs import BULLETIN, BULLETIN_TEXT, airgist, json_lines

SCRIPT = BULLETIN.with_suffix(".txt")


def passages(result):
    return [passage for story in result["stories"] for passage in story["summary"]]


def test_json_ties_each_passage_to_its_words():
    (result,) = json_lines(airgist("summarize", "--json", "--per-minute", "3", BULLETIN))
    assert result["file"] == str(BULLETIN)
    assert result["segments"][0]["start"] == 0
    assert result["segments"][-1]["end"] == result["duration"]
    assert len(result["keywords"]) >= 10
    assert sorted(passage["rank"] for passage in passages(result)) in ([1, 2, 3, 4], [1, 2, 3, 4, 5])
    for passage in passages(result):
        words = [word for word in result["words"] if passage["start"] <= word["start"] < passage["end"]]
        assert passage["text"] == " ".join(word["text"] for word in words)
        assert passage["confidence"] == pytest.approx(sum(w["confidence"] for w in words) / len(words), abs=0.002)


def test_text_loads_no_speech_model_and_has_no_times(tmp_path):
    (reader := tmp_path / companion_folder(READER).name).symlink_to(obtain_companion(READER))
    done = airgist(
        "summarize",
        "--json",
        "--ratio",
        "0.3",
        SCRIPT,
        AIRGIST_MODELS=str(tmp_path),
        PYTHONPROFILEIMPORTTIME="1",
    )
    (result,) = json_lines(done)
    assert not {"av", "airgist.recognition.whisper.engine"} & set(done.stderr.split())
    assert list(tmp_path.iterdir()) == [reader]
    assert result["duration"] is None
    assert result["words"][0] == {"text": "Good", "start": None, "end": None, "confidence": None, "patter": True}
    lengths = [len(p["text"].split()) for p in sorted(passages(result), key=lambda p: p["rank"])]
    assert sum(lengths[:-1]) < 0.3 * len(BULLETIN_TEXT.split()) <= sum(lengths)


def test_each_bad_file_gets_one_line_and_the_rest_are_done(tmp_path, bulletin):
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "letter.mp3").write_text("Not audio at all.\n" * 50)
    (tmp_path / "binary.txt").write_bytes(BULLETIN.read_bytes())
    (tmp_path / "blank.txt").write_text("\n\n")
    (tmp_path / "folder").mkdir()
    write_audio(tmp_path / "cut.mp3", bulletin, "libmp3lame")
    os.truncate(tmp_path / "cut.mp3", (tmp_path / "cut.mp3").stat().st_size // 4)
    bad = [*sorted(tmp_path.iterdir()), tmp_path / "missing.wav"]
    done = airgist("summarize", "--json", *bad, SCRIPT)
    assert done.returncode == 1
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == list(map(str, bad))
    cut, whole = json_lines(done)
    assert "flood" in " ".join(cut["keywords"])
    assert whole["file"] == str(SCRIPT)


def test_the_terminal_shows_markup_and_escapes_as_text(tmp_path):
    path = tmp_path / "[red]notes.txt"
    path.write_text("The [bold]harbour[/wrong] is \x1b[2Jclosed.")
    shown = airgist("summarize", path, COLUMNS="200").stdout
    assert "[bold]harbour[/wrong]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "option",
    [("--ratio", "2"), ("--ratio", "nan"), ("--ngram", "201"), ("--threads", "0"), ("--per-minute", "0")],
)
def test_a_control_out_of_range_is_named(option):
    done = airgist("summarize", *option, SCRIPT)
    assert done.returncode == 2
    assert option[0] in done.stderr
