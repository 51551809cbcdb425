"""The box recognises again the words that damage took, and reports what it cannot."""

import shutil
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.audio import SAMPLE_RATE
from airgist.box.worker import repairs
from airgist.card import queue
from airgist.card.capture_log import read_audio_records
from airgist.card.logs import read_records
from airgist.card.sound import intact_sounds, samples_of
from airgist.card.steps import joined_steps, lost_spans, read_steps
from airgist.card.words_log import latest, pack_words, place_after, read_text, unpack_words
from airgist.lexicon.words import make_word
from airgist.pipeline.recovery import UNRECOVERABLE
from tests.box.rig import Rig, shared_engine
from tests.card.test_damage import spoil
from tests.inputs import error_rate, silence


@pytest.fixture(scope="module")
def sound_card(tmp_path_factory, bulletin):
    """A run of three stretches of talk with gaps between, and then a second run."""
    rig = Rig(tmp_path_factory.mktemp("sound") / "card", settings='watch = ["flood"]').start()
    for start_s, end_s in ((0, 10), (31, 41), (61, 71)):
        rig.play(bulletin[start_s * SAMPLE_RATE : end_s * SAMPLE_RATE])
        rig.without_input(10)
    rig.recorder.stop("the box was stopped")
    rig.clock.wait(7)
    rig.start().play(silence(2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUNTIME_DIRECTORY", str(tmp_path_factory.mktemp("live")))
        rig.live = type(rig.live)(rig.card.root)
        rig.finish()
    return rig


@pytest.fixture
def rig(sound_card, tmp_path):
    return Rig(shutil.copytree(sound_card.card.root, tmp_path / "card"))


def spoil_words(rig, n):
    """Damage the nth step that has words, and return it."""
    log = rig.card.reels()[0].words_log
    number, step = [(i, record) for i, record in enumerate(read_records(log)) if record.get("chunks")][n]
    spoil(log, number)
    return step


def assert_whole(rig):
    assert not [span for reel in rig.card.reels() for span in lost_spans(reel, place_after(latest(rig.card)))]
    for text in read_text(rig.card.reels()):
        assert all(a.end == b.start for a, b in pairwise(text.segments))
        assert list(text.transcript.starts) == sorted(set(text.transcript.starts))
    assert sum(seconds for _, seconds in rig.gaps()) == pytest.approx(rig.seconds()["gap"], abs=0.01)


@pytest.mark.parametrize("n", [0, 1, -1, "the whole log"])
def test_lost_words_come_back_once_and_in_order(rig, sound_card, n):
    if isinstance(n, int):
        spoil_words(rig, n)
    else:
        rig.card.reels()[0].words_log.unlink()
    assert error_rate(sound_card.text(), rig.text()) > 0.2
    rig.worker().work()
    assert_whole(rig)
    assert error_rate(sound_card.text(), rig.text()) < 0.1
    assert (rig.seconds(), rig.gaps()) == (pytest.approx(sound_card.seconds(), abs=0.5), sound_card.gaps())
    assert len(read_text(rig.card.reels())[0].hits) == len(read_text(sound_card.card.reels())[0].hits) > 0
    assert rig.card.pins() == sound_card.card.pins()
    assert rig.live.read("worker")["hits"] == [], "its alert was raised the first time"

    logs = [reel.words_log.read_bytes() for reel in rig.card.reels()]
    rig.worker().work()
    assert [reel.words_log.read_bytes() for reel in rig.card.reels()] == logs


def test_words_whose_audio_is_gone_become_a_reported_gap(rig, sound_card):
    step = spoil_words(rig, 0)
    rig.card.reels()[0].audio(0).unlink()
    rig.worker().work()
    assert_whole(rig)
    lost_s = (step["end"] - step["start"]) / SAMPLE_RATE
    assert rig.gaps()[0] == (UNRECOVERABLE, pytest.approx(lost_s, abs=0.01))
    assert rig.seconds()["gap"] == pytest.approx(sound_card.seconds()["gap"] + lost_s, abs=0.01)
    assert sum(rig.seconds().values()) == pytest.approx(sum(sound_card.seconds().values()), abs=0.01)


def test_a_repair_that_crashes_the_recogniser_is_given_up(rig):
    class Crashing:
        name = "tiny.en"
        drain = shared_engine("tiny.en").drain

        def submit(self, *_):
            raise MemoryError

    spoil_words(rig, 0)
    for _ in range(2):
        with pytest.raises(MemoryError):
            rig.worker(lambda *_: Crashing()).work()
    rig.worker(lambda *_: Crashing()).work()
    assert_whole(rig)
    assert rig.gaps()[0][0] == queue.SET_ASIDE


def test_a_start_checks_a_days_reels_and_idle_time_the_rest(tmp_path, monkeypatch):
    rig = Rig(tmp_path).start()
    rig.without_input(60 * 3600)
    rig.finish()
    checked = []
    monkeypatch.setattr(repairs, "lost_spans", lambda reel, done: checked.append(reel) or lost_spans(reel, done))
    rig.card.reels()[3].words_log.unlink()
    worker = rig.worker()
    worker.work()
    assert len(checked) == 24
    for _ in range(5):
        worker.work()
    assert sorted(checked) == rig.card.reels()
    assert read_steps(rig.card.reels()[3])
    assert rig.gaps() == [("the sound card stopped", 60 * 3600)] and rig.seconds()["gap"] == 60 * 3600


@pytest.mark.parametrize("at", [10, 10_000])
def test_a_bad_byte_in_a_segment_costs_a_second_at_most_and_moves_nothing(rig, at):
    reel = rig.card.reels()[0]
    audio = queue.Audio(reel.run, 0, read_audio_records(reel)[0]["end"], reel.audio(0))
    whole, data = samples_of(audio), bytearray(audio.path.read_bytes())
    data[at] ^= 1
    audio.path.write_bytes(data)
    sounds = intact_sounds(audio, 0, audio.end)
    assert sum(len(sound.samples) for sound in sounds) >= len(whole) - 1.05 * SAMPLE_RATE
    for start, samples in sounds:
        assert np.corrcoef(samples[8000:], whole[start + 8000 : start + len(samples)])[0, 1] > 0.99


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 9)), min_size=1))
def test_steps_that_overlap_give_each_word_once(spans):
    def step(first, n):
        words = [make_word(f"w{i}", 1600 * i, 1600 * i + 800, 0.5) for i in range(first, first + n)]
        start, end = 1600 * first, 1600 * (first + n)
        rows = [[start, end, "speech", False]]
        return {"start": start, "end": end, "segments": rows, "chunks": [pack_words(words, start, "en")]}

    steps = joined_steps(step(*span) for span in spans)
    wanted = sorted({i for first, n in spans for i in range(first, first + n)})
    words = [word for step in steps for chunk in step["chunks"] for word in unpack_words(chunk)]
    assert [(word.text, word.start) for word in words] == [(f"w{i}", 1600 * i) for i in wanted]
    assert sum(row[1] - row[0] for step in steps for row in step["segments"]) == 1600 * len(wanted)


def test_a_repeat_of_audio_whose_words_are_lost_is_recognised(rig, sound_card, bulletin):
    spoil_words(rig, 0)
    rig.start().play(bulletin[: 10 * SAMPLE_RATE])
    rig.finish()
    first, _, last = read_text(rig.card.reels())
    opening = " ".join(first.words_between(0, 10 * SAMPLE_RATE).texts)
    assert error_rate(opening, " ".join(last.transcript.texts)) < 0.2
