"""Music, calls, repeats and adverts, in programmes made here."""

import numpy as np
import pytest

from airgist.analysis.analyst import Analyst
from airgist.analysis.speech import Speech
from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.core.text.segments import SPEECH_OVER_MUSIC, Segment
from airgist.core.text.words import ADVERT, Transcript
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist.pipeline.records import Chunk
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level, mix
from tests.adverts import ADVERTS, NOTICES
from tests.inputs import (
    BULLETIN_TEXT,
    DATA,
    airgist,
    error_rate,
    gather,
    json_lines,
    needs_data,
    read_samples,
    run_pipeline,
    silence,
    speak,
    text_of,
    tune,
    words_of,
)

FLOOD, STRIKE, SEALS = BULLETIN_TEXT.split("\n\n")[1:4]
ANALYST = Analyst()
LINK = "That was the last record of the hour, and after the next one we will have the travel news and the weather."


def received(parts, snr_db=35, seed=0):
    """The parts end to end at one level, and the second at which each starts."""
    levelled = [at_level(part, -23) for part in parts]
    samples = channels.fm(snr_db)(np.concatenate(levelled), -23, np.random.default_rng(seed))
    return samples, np.cumsum([0, *map(len, parts)]) / SAMPLE_RATE


def share(recording, start_s, end_s, test):
    start, end = start_s * SAMPLE_RATE, end_s * SAMPLE_RATE
    return sum(max(0, min(end, s.end) - max(start, s.start)) for s in recording.segments if test(s)) / (end - start)


def test_each_kind_of_sound_gets_its_label(engine):
    rng = np.random.default_rng(1)
    parts = {
        "speech": speak(FLOOD, "john"),
        "music": tune(20, 1),
        "telephone": channels.telephone(speak(STRIKE), rng),
        "noise": channels.hiss(12 * SAMPLE_RATE, rng),
        "speech_over_music": mix(speak(SEALS, "john"), tune(40, 2), 8),
    }
    samples, starts = received(list(parts.values()))
    records = run_pipeline(engine, samples)
    recording = gather(records)
    for kind, start, end in zip(parts, starts, starts[1:], strict=False):
        assert share(recording, start, end, lambda segment, kind=kind: segment.kind == kind) > 0.85, kind
    assert error_rate(f"{FLOOD} {STRIKE} {SEALS}", text_of(records)) < 0.08
    heard = [(chunk.condition.band, chunk.condition.voice) for chunk in recording.chunks]
    assert list(dict.fromkeys(heard)) == [("wide", "male"), ("telephone", "female")]


@pytest.mark.parametrize("snr_db", [10, 18, 25])
def test_am_speech_is_speech_and_its_noise_is_measured(engine, snr_db):
    samples = channels.am(snr_db)._replace(crashes=False)(at_level(speak(FLOOD), -23), -23, np.random.default_rng(0))
    recording = gather(run_pipeline(engine, samples))
    # Deep in noise, the edges of the band that tell AM from a call are buried. It must still be heard.
    assert {segment.kind for segment in recording.segments} <= ({"speech"} if snr_db > 10 else {"speech", "telephone"})
    assert recording.chunks[0].condition.snr_db == pytest.approx(snr_db, abs=3)


@needs_data
def test_eight_seconds_of_talk_between_two_songs_is_kept_and_the_songs_give_no_words(engine):
    paths = sorted((DATA / "audio/music/sung").iterdir())
    before, after = (read_samples(path)[30 * SAMPLE_RATE : 120 * SAMPLE_RATE] for path in (paths[3], paths[15]))
    samples, starts = received([before, speak(LINK, pace=0.9), after])
    recording = gather(run_pipeline(engine, samples))
    assert error_rate(LINK, " ".join(recording.transcript.texts)) == 0
    assert recording.transcript.starts[0] / SAMPLE_RATE == pytest.approx(starts[1], abs=0.3)
    assert [segment.kind == "music" for segment in recording.segments] == [True, False, True]


def test_times_after_long_music_are_on_the_original_recording(engine):
    samples, starts = received([tune(200, 3), speak(LINK), tune(30, 4)])
    recording = gather(run_pipeline(engine, samples))
    assert error_rate(LINK, " ".join(recording.transcript.texts)) == 0
    assert recording.transcript.starts[0] / SAMPLE_RATE == pytest.approx(starts[1], abs=0.3)


@pytest.mark.parametrize("snr_db", [15, 40])
def test_a_replayed_report_reuses_its_words_at_its_own_times(engine, snr_db):
    samples, starts = received([speak(FLOOD), speak(STRIKE, "john"), tune(9.13, 5), speak(FLOOD)], snr_db)
    records = run_pipeline(engine, samples * np.where(np.arange(len(samples)) < starts[3] * SAMPLE_RATE, 1, 0.3))
    recording = gather(records)
    assert error_rate(f"{FLOOD} {STRIKE} {FLOOD}", text_of(records)) < 0.06
    assert share(recording, 0, starts[3] - 0.5, lambda segment: segment.repeat) == 0
    assert share(recording, *starts[3:], lambda segment: segment.repeat and not segment.advert) > 0.9
    assert sum(len(r.words) for r in records if isinstance(r, Chunk) and r.model is None) > 0.7 * len(FLOOD.split())
    reused = [chunk for chunk in records if isinstance(chunk, Chunk) and chunk.model is None]
    for word in (word for chunk in reused for word in chunk.words[1:]):  # the first may be cut to fit its window
        earlier_s = (other.start / SAMPLE_RATE for other in words_of(records) if other.stem == word.stem)
        assert min(abs(word.start / SAMPLE_RATE - at_s - starts[3]) for at_s in earlier_s) < 0.05, word.text


@pytest.mark.parametrize("snr_db", [15, 40])
@pytest.mark.parametrize("places", [("London", "Boston"), ("Texas", "Dallas"), ("Chester", "Denver")])
def test_a_replayed_warning_with_one_place_changed_gets_the_new_place(engine, places, snr_db):
    names = [speak(f"{place},", pause_s=0) for place in places]
    before = speak(
        "This is an urgent message from the emergency services. Please listen. A fire is spreading towards", pause_s=0.1
    )
    after = speak("and everyone there must leave at once. Take your medicines with you, and help your neighbours.")
    longest = max(map(len, names))  # so that what follows stays aligned, which is the hardest case
    first, second = (np.concatenate([before, np.pad(name, (0, longest - len(name))), after]) for name in names)
    heard = text_of(run_pipeline(engine, received([first, speak(STRIKE, "john"), second], snr_db)[0])).lower()
    assert [heard.count(place.lower()) for place in places] == [1, 1]
    assert heard.count("medicines") == 2


def test_new_talk_over_a_bed_heard_before_is_recognised(engine):
    bed = tune(30, 6)
    samples, _ = received([mix(speak(FLOOD), bed, 4), speak(SEALS, "john"), mix(speak(STRIKE), bed, 4)])
    assert error_rate(f"{FLOOD} {SEALS} {STRIKE}", text_of(run_pipeline(engine, samples))) < 0.15


def test_adverts_stay_in_the_transcript_and_out_of_the_summary_while_a_replayed_warning_stays_in(tmp_path):
    advert, warning = mix(speak(ADVERTS[0], "john"), tune(30, 7), 10), speak(NOTICES[0])
    samples, starts = received(
        [speak(FLOOD), advert, speak(STRIKE), warning, speak(SEALS), advert, silence(3) + 1e-3, warning]
    )
    write_audio(tmp_path / "hour.flac", samples, "flac")
    (result,) = json_lines(airgist("summarize", "--json", "--ratio", "1", tmp_path / "hour.flac"))
    summary = " ".join(passage["text"] for story in result["stories"] for passage in story["summary"]).lower()
    assert "sofa" not in summary + " ".join(result["keywords"]).lower()
    assert "higher ground" in summary
    for word in result["words"]:
        middle = (word["start"] + word["end"]) / 2
        assert word.get("advert", False) == (starts[1] < middle < starts[2] or starts[5] < middle < starts[6]), word


def test_the_index_of_repeats_is_kept_between_runs(tmp_path):
    for seed, name in enumerate(("monday.flac", "tuesday.flac")):
        write_audio(tmp_path / name, received([tune(5 + seed, seed), speak(FLOOD)], 25, seed)[0], "flac")
    monday, tuesday = (
        json_lines(airgist("summarize", "--json", "--repeats", tmp_path / "index", tmp_path / name))[0]
        for name in ("monday.flac", "tuesday.flac")
    )
    assert not any(segment.get("repeat") for segment in monday["segments"])
    assert sum(s["end"] - s["start"] for s in tuesday["segments"] if s.get("repeat")) > 20
    assert error_rate(FLOOD, " ".join(word["text"] for word in tuesday["words"])) < 0.05


def test_another_file_is_not_overwritten_by_the_index(tmp_path):
    (tmp_path / "notes.txt").write_text(FLOOD)
    done = airgist("summarize", "--repeats", tmp_path / "notes.txt", tmp_path / "notes.txt")
    assert (done.returncode, (tmp_path / "notes.txt").read_text()) == (1, FLOOD)


@pytest.mark.parametrize("text", ADVERTS + NOTICES + (FLOOD, STRIKE, SEALS))
def test_wording_tells_adverts_from_news_repeated_over_the_same_music(text):
    step = to_samples(1 / 2.7)
    words = Transcript(make_word(word, i * step, (i + 1) * step) for i, word in enumerate(text.split()))
    read, _ = ANALYST.read(Speech(words, [Segment(0, len(words) * step, SPEECH_OVER_MUSIC, True)]))
    assert {bool(flags & ADVERT) for flags in read.transcript.flags} == {text in ADVERTS}
