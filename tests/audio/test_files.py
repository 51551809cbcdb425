import gc
import os

import av
import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.audio.files import AudioFile
from airgist.errors import AirgistError
from tests.inputs import DATA, needs_data

CODECS = {
    "wav": "pcm_s16le",
    "flac": "flac",
    "mp3": "libmp3lame",
    "opus": "libopus",
    "webm": "libopus",
    "aiff": "pcm_s16be",
}


def read(path):
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks())), audio.fault


def test_a_file_that_has_been_read_leaves_no_resampler_for_the_collector(tmp_path):
    write_audio(path := tmp_path / "hush.opus", np.zeros(SAMPLE_RATE, np.float32), "libopus")
    gc.collect()
    gc.disable()
    try:
        n_before = sum(isinstance(each, av.filter.Graph) for each in gc.get_objects())
        read(path)
        assert sum(isinstance(each, av.filter.Graph) for each in gc.get_objects()) == n_before
    finally:
        gc.enable()


@needs_data
def test_every_sample_format_is_read_whole():
    paths = [path for path in (DATA / "audio/formats").iterdir() if path.suffix != ".txt"]
    assert len(paths) >= 22
    for path in paths:
        samples, fault = read(path)
        assert fault is None
        assert (np.abs(samples).max() < 0.01) == ("silent" in path.name), path


@pytest.mark.parametrize("suffix", CODECS)
def test_a_truncated_file_gives_what_it_holds_and_says_so(tmp_path, bulletin, suffix):
    path = tmp_path / f"news.{suffix}"
    write_audio(path, bulletin[: 20 * SAMPLE_RATE], CODECS[suffix])
    samples, fault = read(path)
    assert (len(samples), fault) == (pytest.approx(20 * SAMPLE_RATE, rel=0.01), None)
    os.truncate(path, path.stat().st_size // 2)
    samples, fault = read(path)
    assert 7 < len(samples) / SAMPLE_RATE < 12
    assert "cut short" in fault


def test_tags_after_a_wavs_audio_are_not_played(tmp_path, bulletin):
    path = tmp_path / "tagged.wav"
    write_audio(path, bulletin[:SAMPLE_RATE], "pcm_s16le")
    path.write_bytes(path.read_bytes() + b"id3 " + (5000).to_bytes(4, "little") + bytes(5000))
    assert len(read(path)[0]) == SAMPLE_RATE


def test_a_playlist_is_not_followed_to_the_network(tmp_path):
    path = tmp_path / "stream.m3u8"
    path.write_text("#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\nhttp://127.0.0.1:9/a.ts\n#EXT-X-ENDLIST\n")
    with pytest.raises(AirgistError, match="not audio"):
        read(path)
