"""Holes, joins and further tracks in a file."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.audio.mixing import Gap
from airgist.audio.timestamps import Hole, Timeline
from tests.inputs import silence, tune
from tests.media import Sound, encoded, jumping, side_by_side


@pytest.fixture(scope="module")
def talk(bulletin):
    return bulletin[10 * SAMPLE_RATE : 16 * SAMPLE_RATE]


@pytest.fixture(scope="module")
def other_talk(bulletin):
    return bulletin[30 * SAMPLE_RATE : 36 * SAMPLE_RATE]


@pytest.fixture
def read(tmp_path):
    def read(data):
        (path := tmp_path / "sound").write_bytes(data)
        with AudioFile(path) as audio:
            items = list(audio.mix())
        return SimpleNamespace(
            sound_s=sum(len(item) for item in items if not isinstance(item, Gap)) / SAMPLE_RATE,
            gaps_s=[item.n_samples / SAMPLE_RATE for item in items if isinstance(item, Gap)],
            peak=max(np.abs(item).max() for item in items if not isinstance(item, Gap)),
            fault=audio.fault,
            unread=audio.unread,
        )

    return read


def about(seconds):
    return pytest.approx(seconds, abs=0.3)


@pytest.mark.parametrize(
    ("format_name", "codec", "hole_s"),
    [
        ("mpegts", "aac", 20),
        ("mpegts", "mp2", 20_000),
        ("matroska", "libopus", 3e8),
        ("mp4", "aac", 20),
        ("flv", "aac", 2),
    ],
)
def test_a_hole_of_any_length_is_a_gap_and_a_fault(read, talk, format_name, codec, hole_s):
    found = read(encoded(format_name, Sound(talk, codec, stamp=jumping(3, hole_s)), pes_payload_size="0"))
    assert (found.sound_s, found.gaps_s) == (about(6), [about(hole_s)])
    assert "missing, in a gap at 3." in found.fault and "cut short" not in found.fault


@pytest.mark.parametrize(("hole_s", "total_s"), [(20, 26), (3e8, 3606)])
def test_plain_blocks_fill_a_hole_with_at_most_an_hour_of_silence(tmp_path, talk, hole_s, total_s):
    (path := tmp_path / "hole.mkv").write_bytes(encoded("matroska", Sound(talk, stamp=jumping(3, hole_s))))
    with AudioFile(path) as audio:
        assert sum(map(len, audio.blocks())) / SAMPLE_RATE == about(total_s)


def test_lost_ogg_pages_leave_later_times_right(read, talk):
    data = encoded("ogg", Sound(talk, "libopus"))
    found = read(data[: len(data) // 2] + bytes(100) + data[len(data) // 2 + 100 :])
    assert (found.sound_s, found.gaps_s) == (about(5), [about(1)])


@pytest.mark.parametrize(
    ("start_s", "codec", "pid"),
    [(0, "aac", 256), (4990, "aac", 256), (5006, "aac", 512), (5006, "mp2", 256), (60_000, "ac3", 300)],
)
def test_a_broadcast_is_read_through_a_new_clock_packet_id_or_codec(read, talk, start_s, codec, pid):
    first = encoded("mpegts", Sound(talk, stamp=lambda s: s + 5000))
    second = encoded("mpegts", Sound(talk, codec, 48000, lambda s: s + start_s), mpegts_start_pid=str(pid))
    found = read(first + second)
    assert (found.sound_s, found.gaps_s, found.fault) == (about(12), [], None)


@pytest.mark.parametrize(
    ("format_name", "codecs"),
    [
        ("ogg", ("libopus", "libopus")),
        ("ogg", ("flac", "libopus")),
        ("mp3", ("libmp3lame", "libmp3lame")),
        ("adts", ("aac", "aac")),
        ("flac", ("flac", "flac")),
        ("mp4", ("aac", "aac")),
        ("webm", ("libopus", "libopus")),
        ("wav", ("pcm_s16le", "pcm_s24le")),
    ],
)
def test_files_joined_end_to_end_are_read_whole(read, talk, format_name, codecs):
    stereo = encoded(format_name, Sound(side_by_side(talk, talk), codecs[0], 24000))
    mono = encoded(format_name, Sound(talk, codecs[1], 48000))
    found = read(stereo + mono + stereo)
    assert (found.sound_s, found.gaps_s, found.fault) == (about(18), [], None)


def test_the_track_with_speech_is_read_and_the_others_are_named(read, talk):
    found = read(encoded("matroska", Sound(silence(9)), Sound(tune(9, 1)), Sound(talk)))
    assert (found.sound_s, found.fault) == (about(6), None)
    assert found.peak > 0.05
    assert [line.partition(": ")[2][:13] for line in found.unread] == ["sound track 1", "sound track 2"]


def test_a_file_with_an_unread_track_is_still_known_to_be_cut(read, talk):
    data = encoded("matroska", Sound(talk), Sound(silence(6)))
    assert "cut short" in read(data[: len(data) // 2]).fault


def test_a_dubbed_track_is_named_and_not_mixed_in(read, talk, other_talk):
    found = read(encoded("matroska", Sound(talk, language="eng"), Sound(np.tile(other_talk, 2), language="deu")))
    assert (found.sound_s, found.fault) == (about(6), None)
    assert "sound track 2 (deu) was not read" in found.unread[0]


def test_a_gap_is_only_where_no_track_has_sound(read, talk, other_talk):
    found = read(encoded("matroska", Sound(talk, stamp=jumping(3, 20)), Sound(other_talk, stamp=lambda s: s + 4)))
    assert (found.sound_s, found.gaps_s, found.unread) == (about(12), [about(1), about(13)], [])


def n_lanes(tmp_path, left, right):
    (path := tmp_path / "stereo.wav").write_bytes(encoded("wav", Sound(side_by_side(left, right), "pcm_s16le")))
    with AudioFile(path) as audio:
        return max(len(piece.lanes) for piece in audio.pieces())


@pytest.mark.parametrize(("gain", "crosstalk"), [(1, 0), (0.12, 0), (1, 0.1)])
def test_two_speakers_get_a_lane_each(tmp_path, talk, other_talk, gain, crosstalk):
    assert n_lanes(tmp_path, talk + crosstalk * other_talk, gain * other_talk + crosstalk * talk) == 2


def test_ordinary_stereo_is_one_lane(tmp_path, talk):
    hiss = np.random.default_rng(0).normal(0, 0.002, len(talk))
    for right in (talk, -talk, talk / 10, np.roll(talk, 80), hiss, silence(6)):
        assert n_lanes(tmp_path, talk, right) == 1
    assert n_lanes(tmp_path, talk + tune(6, 1) / 4, talk + tune(6, 2) / 4) == 1


def holes_in(stamps_s):
    """Return the place and length of each hole among frames of 0.1 s."""
    frames = [SimpleNamespace(pts=round(1000 * s), samples=100, sample_rate=1000) for s in stamps_s]
    items = list(Timeline(0).follow(frames, 0.001, np.inf))
    assert [item for item in items if not isinstance(item, Hole)] == frames
    return [(i, item.seconds) for i, item in enumerate(items) if isinstance(item, Hole)]


@given(st.integers(0, 2**32), st.integers(1, 70), st.floats(-1e6, 1e6))
def test_jitter_and_one_wrong_stamp_are_no_hole(seed, wrong, by_s):
    stamps_s = np.arange(100) / 10 + np.random.default_rng(seed).uniform(-0.2, 0.2, 100)
    stamps_s[wrong] += by_s
    assert sum(seconds for _, seconds in holes_in(stamps_s)) <= 0.21


@given(st.integers(1, 99), st.floats(0.5, 1e9))
def test_a_hole_is_found_at_its_place(at, seconds):
    stamps_s = np.arange(100) / 10
    stamps_s[at:] += seconds
    assert holes_in(stamps_s) == [(at, pytest.approx(seconds, abs=0.002))]


@pytest.mark.parametrize("resumed_s", [100, 105])
def test_an_inserted_item_with_its_own_clock_leaves_no_hole(resumed_s):
    assert holes_in(np.concatenate([np.arange(1000), np.arange(50), 10 * resumed_s + np.arange(50)]) / 10) == []
