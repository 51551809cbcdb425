"""What goes wrong with other recognisers in the field, on inputs made here."""

import wave
from itertools import groupby

import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from tests.inputs import (
    BULLETIN_TEXT,
    airgist,
    error_rate,
    gather,
    json_lines,
    normalise,
    read_samples,
    run_pipeline,
    silence,
    speak,
    text_of,
    words_of,
)

WARNING = "A flood warning is in force for the lower valley after two days of heavy rain."


def not_speech(kind, seconds=40):
    rng = np.random.default_rng(0)
    t = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    hiss = rng.normal(0, 0.03, len(t))
    crashes = np.convolve(rng.random(len(t)) < 2e-4, np.exp(-np.arange(2000) / 400))[: len(t)]
    return {
        "silence": 0 * t,
        "hiss": hiss,
        "hum": sum(0.1 / k * np.sin(2 * np.pi * 50 * k * t) for k in (1, 2, 3, 5)),
        "tone": 0.3 * np.sin(2 * np.pi * 1000 * t),
        "pips": 0.3 * np.sin(2 * np.pi * 1000 * t) * (t % 1 < 0.1),
        "static": hiss * (0.3 + 8 * crashes) * (1.2 + np.sin(t)),
    }[kind]


@pytest.mark.parametrize("kind", ["silence", "hiss", "hum", "tone", "pips", "static"])
def test_no_words_are_invented(engine, kind):
    records = run_pipeline(engine, not_speech(kind))
    assert text_of(records) == ""
    assert [(s.start, s.end, s.kind) for s in gather(records).segments] == [(0, 40 * SAMPLE_RATE, "noise")]


@pytest.mark.parametrize(
    ("phrase", "counted", "n_times"),
    [
        ("Mayday, ", "mayday", 3),
        ("Please leave the building. ", "building", 9),
        ("Seven. ", "7", 6),
        ("Go home! ", "home", 14),
    ],
)
def test_what_is_really_repeated_comes_as_often_as_it_was_said(engine, phrase, counted, n_times):
    parts = [
        speak("This is the message."),
        *[speak(phrase.strip())] * n_times,
        speak("That is the end of it."),
    ]
    heard = normalise(text_of(run_pipeline(engine, np.concatenate(parts))))
    assert heard.replace("may day", "mayday").count(counted) == n_times
    assert heard.endswith("the end of it")


def test_over_a_minute_without_a_pause_gives_each_word_once(engine):
    breathless = BULLETIN_TEXT.replace(".", "").replace(",", "").replace("\n", " ").split()
    parts = [speak(" ".join(breathless[i : i + 20]), pause_s=0) for i in range(0, len(breathless), 20)]
    loud = [np.flatnonzero(np.abs(part) > 0.01) for part in parts]
    samples = np.concatenate([part[where[0] : where[-1]] for part, where in zip(parts, loud, strict=True)])
    assert len(samples) > 60 * SAMPLE_RATE
    heard = text_of(run_pipeline(engine, samples))
    assert error_rate(BULLETIN_TEXT, heard) < 0.06
    assert abs(len(normalise(heard).split()) - len(normalise(BULLETIN_TEXT).split())) <= 3


@pytest.mark.parametrize("lead_s", [21, 24.5, 28])
def test_speech_across_a_windows_edge_is_heard_once(engine, bulletin, lead_s):
    assert error_rate(BULLETIN_TEXT, text_of(run_pipeline(engine, np.concatenate([silence(lead_s), bulletin])))) < 0.03


def test_times_are_on_the_original_recording(engine):
    sentence = speak(WARNING, pause_s=0)
    records = run_pipeline(engine, np.concatenate([not_speech("hiss", 95) / 10, sentence, silence(40), sentence]))
    words = words_of(records)
    assert error_rate(f"{WARNING} {WARNING}", text_of(records)) == 0
    for said, start in (
        (words[: len(words) // 2], 95 * SAMPLE_RATE),
        (words[len(words) // 2 :], 135 * SAMPLE_RATE + len(sentence)),
    ):
        assert said[0].start == pytest.approx(start, abs=0.3 * SAMPLE_RATE)
        assert said[-1].end == pytest.approx(start + np.flatnonzero(np.abs(sentence) > 0.01)[-1], abs=0.3 * SAMPLE_RATE)
    assert [kind for kind, _ in groupby(segment.kind for segment in gather(records).segments)] == [
        "noise",
        "speech",
        "noise",
        "speech",
    ]


def test_accented_letters_come_out_whole(engine):
    heard = text_of(run_pipeline(engine, speak("Beyonce and her fiance played Pokemon at a cafe in Sao Paulo.")))
    assert not heard.isascii()
    assert all(c.isascii() or c.isalpha() for c in heard)


def write_wav(path, *channels):
    with wave.open(str(path), "wb") as file:
        file.setparams((len(channels), 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.stack(channels, axis=1) * 32767).astype("<i2").tobytes())


def test_an_inverted_channel_does_not_cancel_the_speech(engine, tmp_path):
    write_wav(tmp_path / "miswired.wav", speak(WARNING), -speak(WARNING))
    heard = text_of(run_pipeline(engine, read_samples(tmp_path / "miswired.wav")))
    assert heard == text_of(run_pipeline(engine, speak(WARNING))) != ""


def test_quiet_and_clipped_speech_is_recognised_and_its_level_reported(bulletin, tmp_path):
    files = [tmp_path / name for name in ("quiet.flac", "clipped.flac", "normal.flac")]
    quiet = bulletin / bulletin.std() * 10 ** (-45 / 20)
    for file, samples in zip(files, (quiet, np.clip(bulletin * 20, -1, 1), bulletin), strict=True):
        write_audio(file, samples, "flac")
    results = json_lines(airgist("summarize", "--json", *files))
    for result in results:
        assert error_rate(BULLETIN_TEXT, " ".join(word["text"] for word in result["words"])) < 0.08
    assert results[0]["level_dbfs"] == pytest.approx(-44, abs=2)
    assert results[1]["clipped"] > 0.1 > 0.001 > results[2]["clipped"]
    shown = airgist("summarize", *files).stdout
    assert shown.count("very quiet") == shown.count("is clipped") == 1


@pytest.mark.parametrize("stated", [0, 2000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wrong_length_in_a_wav_header_loses_no_audio(tmp_path, stated):
    path = tmp_path / "interrupted.wav"
    write_wav(path, speak(WARNING))
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = stated.to_bytes(4, "little")
    path.write_bytes(data)
    assert len(read_samples(path)) == len(speak(WARNING))
