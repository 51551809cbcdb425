"""Damage to a card's logs is found, and costs no audio and no time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.audio import SAMPLE_RATE
from airgist.card import queue
from airgist.card.capture_log import read_anchors, read_capture, unrecorded_starts
from airgist.card.logs import damage_in
from airgist.card.purge import Purger
from airgist.core.device import retention
from airgist.core.device.framing import damaged_spans, frame, payloads
from tests.box.rig import Rig
from tests.inputs import silence

_FRAMES = st.lists(st.binary(min_size=12, max_size=60).map(lambda body: frame(b"\x01" + body + b"end")), min_size=1)


def spoil(path, n):
    """Overwrite two bytes of the log's nth record."""
    data = bytearray(path.read_bytes())
    at = data.index(payloads(bytes(data))[n]) + 5
    data[at : at + 2] = bytes(byte ^ 0x5A for byte in data[at : at + 2])
    path.write_bytes(data)


@given(_FRAMES, st.data())
def test_any_bad_byte_is_found_in_its_frame(frames, data):
    log = bytearray(b"".join(frames))
    at = data.draw(st.integers(0, len(log) - 1))
    log[at] ^= data.draw(st.integers(1, 255))
    ((start, end),) = damaged_spans(bytes(log))
    assert start <= at < end <= start + max(map(len, frames))


@given(_FRAMES, st.data())
def test_a_write_that_was_cut_off_is_no_damage(frames, data):
    i = data.draw(st.integers(0, len(frames) - 1))
    n_written = data.draw(st.integers(0, len(frames[i]) - 8))
    frames[i] = frames[i][:n_written] + bytes(data.draw(st.integers(0, len(frames[i]) - n_written)))
    assert damaged_spans(b"".join(frames)) == []


def test_a_lost_audio_record_is_worked_out_from_its_file(tmp_path):
    rig = Rig(tmp_path).start()
    rig.play(silence(61.237), block=10 * SAMPLE_RATE)
    rig.recorder.stop("the box was stopped")
    (reel,) = rig.card.reels()
    whole = read_capture(reel)
    for n in (-2, -2, -2):
        spoil(reel.capture_log, n)
    assert damage_in(reel.capture_log)
    assert read_capture(reel) == whole
    reel.audio(30 * SAMPLE_RATE).unlink()
    assert unrecorded_starts(reel)[0] == 30 * SAMPLE_RATE
    assert rig.gaps() == [(queue.LOG_DAMAGED, 30)]


@pytest.mark.parametrize("n", [0, 1])
def test_a_lost_clock_is_taken_from_another_reel_of_the_run(tmp_path, n):
    rig = Rig(tmp_path).start()
    rig.play(silence(2))
    rig.without_input(3600)
    rig.play(silence(2))
    rig.recorder.stop("the box was stopped")
    reel = rig.card.reels()[n]
    whole, seconds = read_capture(reel), rig.seconds()
    for _ in read_anchors(reel):
        spoil(reel.capture_log, 0)
    assert (read_capture(reel)[0], rig.seconds()) == (whole[0], seconds)


@pytest.mark.parametrize("n_runs", [1, 2])
def test_a_run_with_no_clock_left_keeps_its_audio_at_an_estimated_time(tmp_path, n_runs):
    rig = Rig(tmp_path)
    for _ in range(n_runs):
        rig.start().play(silence(5))
        rig.recorder.stop("the box was stopped")
    reel = rig.card.reels()[-1]
    true_ms = read_anchors(reel)[0].utc_ms
    reel.capture_log.write_bytes(np.random.default_rng(0).bytes(300))
    (anchor,) = read_anchors(reel)
    assert (rig.seconds()["pending"], anchor.trusted) == (5 * n_runs, False)
    assert n_runs == 1 or anchor.utc_ms == true_ms


def test_a_short_run_keeps_its_true_time_when_its_first_record_is_damaged(tmp_path):
    rig = Rig(tmp_path).start()
    rig.play(silence(1))
    (reel,) = rig.card.reels()
    spoil(reel.capture_log, 0)
    assert [(anchor.utc_ms, anchor.trusted) for anchor in read_anchors(reel)] == [(rig.clock.utc_ms - 1000, True)]


def test_stray_files_in_a_reel_trouble_nothing_and_are_left_alone(tmp_path):
    rig = Rig(tmp_path).start()
    rig.play(silence(5))
    rig.recorder.stop("the box was stopped")
    names = "clip.opus", "._00000000000000.opus", ".DS_Store", "00000000000000.opus.bak", "00000000480000.txt"
    strays = [rig.card.reels()[0].path / name for name in (*names, "99999999999999.opus")]
    for path in strays:
        path.write_bytes(b"not ours")
    rig.start().play(silence(5))
    rig.recorder.stop("the box was stopped")
    assert rig.seconds()["pending"] == 10
    assert all(path.exists() for path in strays)


def test_restarts_do_not_make_audio_old(tmp_path):
    rig = Rig(tmp_path).start()
    rig.play(silence(1))
    rig.finish()
    for _ in range(30):
        rig.start()
    rig.play(silence(1))
    rig.finish()
    Purger(rig.card).expire(keep_days=0.01)
    assert rig.card.reels()[0].audio(0).exists()


def test_a_watch_hits_clip_never_expires_and_an_owners_pin_outlasts_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(retention, "MOST_AUTOMATIC_PINS", 1)
    rig = Rig(tmp_path).start()
    rig.play(silence(120), block=10 * SAMPLE_RATE)
    rig.without_input(2 * 3600)
    rig.finish()
    for start_s, by_owner in ((0, True), (30, False), (60, False)):
        rig.card.pin(rig.recorder.run, start_s * SAMPLE_RATE, (start_s + 9) * SAMPLE_RATE, by_owner)
    spoil(rig.card.pins_log, 0)
    Purger(rig.card).expire(keep_days=0.01)
    assert [start / SAMPLE_RATE for start in rig.card.reels()[0].audio_files()] == [0, 30, 60]


def test_gaps_lost_from_their_log_are_still_listed(tmp_path):
    rig = Rig(tmp_path).start()
    for _ in range(2):
        rig.play(silence(1))
        rig.without_input(20)
    rig.finish()
    spoil(rig.card.gaps_log, 0)
    assert [seconds for _, seconds in rig.gaps()] == [20, 20]
    assert "damage" in rig.gaps()[0][0]
