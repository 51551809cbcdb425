"""Without the reader, summaries are made by counting, and the owner is told once."""

import json
import socket
from datetime import date

import pytest

from airgist.audio.encoding import write_audio
from airgist.card.examples import save_examples
from airgist.card.layout import Card
from airgist.card.words_log import read_text
from airgist.recognition.catalogue import READER, VOICES, companion_folder, obtain, obtain_companion
from airgist_models import voices
from tests.box.rig import Rig, command
from tests.desktop.written import empty_library, record_tones
from tests.inputs import DAY, airgist, json_lines, silence
from tests.journeys.airing import record, written
from tests.recognition.test_languages import SPANISH

NOTICE = "Without the reader"


@pytest.fixture
def models(tmp_path, monkeypatch):
    """Give every process a store with speech models but no reader, and a hub that refuses its calls."""
    (store := tmp_path / "models").mkdir()
    for folder in (obtain("tiny.en"), obtain("base"), obtain_companion(VOICES)):
        (store / folder.name).symlink_to(folder)
    voices.speak("Hello.")  # so that the synthesiser is loaded while the hub can be reached
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("AIRGIST_MODELS", str(store))
        yield store


def test_text_is_summarised_while_offline_after_one_try(models, tmp_path):
    paths = [tmp_path / f"{i}.txt" for i in range(3)]
    for path, wordings in zip(paths, DAY, strict=False):
        path.write_text(" ".join(wordings))
    done = airgist("summarize", "--json", *paths)
    assert done.returncode == 0
    assert [bool(result["stories"][0]["summary"]) for result in json_lines(done)] == [True] * 3
    assert (done.stderr.count(NOTICE), done.stderr.count("Fetching")) == (1, 1)
    assert "Retry" not in done.stderr


def test_a_library_of_several_days_tries_for_the_reader_once(models, tmp_path):
    library = empty_library(tmp_path)
    for day in (10, 11):
        record_tones(library, f"2027-01-{day}T09:00Z", 6, dict(enumerate(["The", "coast", "road", "is", "closed."])))
    (tmp_path / "card/reels").mkdir(parents=True)
    record(Rig(tmp_path / "card"), "Good evening.")
    done = airgist("pull", tmp_path / "card", "--library", library.root)
    assert (done.stderr.count(NOTICE), done.stderr.count("Fetching")) == (1, 1), done.stderr


@pytest.mark.parametrize("is_damaged", [False, True], ids=["missing", "damaged"])
def test_the_box_goes_on_by_counting(models, tmp_path, caplog, capfd, is_damaged):
    if is_damaged:
        companion_folder(READER).mkdir()
        (companion_folder(READER) / "vocab.txt").write_text("cut short")
    rig = record(Rig(tmp_path / "card", settings='time_zone = "UTC"'), DAY[1][0])
    worker = rig.worker()
    worker.work()
    save_examples(rig.card, [{"text": "Buy a sofa.", "advert": True}])
    record(rig, DAY[2][0])
    worker.work()
    worker.close_day()
    assert [bool(entry["summary"]) for entry in written(rig.card, date(2027, 1, 10))["stories"]] == [True, True]
    assert caplog.text.count(NOTICE) == 1
    assert "Fetching" not in capfd.readouterr().err


def test_text_in_another_language_needs_no_reader(models, tmp_path):
    (tmp_path / "noticias.txt").write_text(SPANISH, encoding="utf-8")
    done = airgist("summarize", "--json", "--language", "es", tmp_path / "noticias.txt")
    assert (done.stderr, bool(json.loads(done.stdout)["stories"][0]["summary"])) == ("", True)


def test_a_box_set_to_another_language_fetches_no_reader(models, tmp_path):
    write_audio(tmp_path / "quiet.flac", silence(1), "flac")
    Rig(tmp_path / "card", settings='model = "base"\nlanguage = "es"')
    done = command("run", "--card", tmp_path / "card", "--input", tmp_path / "quiet.flac", "--display", "none")
    assert (done.returncode, len(read_text(Card(tmp_path / "card").reels()))) == (0, 1)
    assert "Fetching" not in done.stderr
