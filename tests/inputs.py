"""Where tests get their audio, and how they run the product on it."""

import hashlib
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import jiwer
import numpy as np
import pytest
from filelock import FileLock
from whisper_normalizer.english import EnglishTextNormalizer

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.core.text.words import Transcript
from airgist.pipeline.pipeline import Pipeline
from airgist.pipeline.records import Chunk
from airgist_host.inputs.audio import Gatherer
from airgist_host.inputs.recording import Recording
from airgist_host.inputs.transcripts import plain
from airgist_models import voices
from airgist_models.radio.effects import at_level, band

ROOT = Path(__file__).parents[1]
BULLETIN = ROOT / "docs/demo/bulletin.opus"
BULLETIN_TEXT = BULLETIN.with_suffix(".txt").read_text()
# Twenty made-up stories, each in three wordings.
DAY = [story.splitlines() for story in (ROOT / "tests/day.txt").read_text().split("\n\n")]
DATA = Path(os.environ.get("AIRGIST_DATA", ROOT.parent / "shared/data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no measurement data; set AIRGIST_DATA")

_VOICED = ROOT / ".pytest_cache/voiced"
normalise = EnglishTextNormalizer()


@cache
def speak(text, voice="ljspeech", **options):
    """Voice a text. That is slow, so the samples are kept on disk for every process, until the voices' code changes."""
    recipe = repr((text, voice, options, Path(voices.__file__).read_text()))
    path = _VOICED / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.npy"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            np.save(unfinished := path.with_suffix(".part.npy"), voices.speak(text, voice, **options))
            unfinished.replace(path)
    return np.load(path)


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def scanner_burst(samples, level_dbfs, rng):
    """As a scanner gives an utterance: after silence, band-limited, in hiss, and with a crash as the squelch closes."""
    open_squelch = np.pad(at_level(band(samples, 300, 3000), level_dbfs), SAMPLE_RATE // 10)
    hiss, tail = (band(rng.standard_normal(n, np.float32), 300, 3000) for n in (len(open_squelch), SAMPLE_RATE // 6))
    voice = open_squelch + at_level(hiss, level_dbfs - rng.uniform(12, 25))
    return np.concatenate([silence(rng.uniform(2, 5)), voice, at_level(tail, level_dbfs + 3), silence(1)])


def read_samples(path):
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks()))


def feed(pipeline, samples, block=SAMPLE_RATE):
    return [record for i in range(0, len(samples), block) for record in pipeline.feed(samples[i : i + block])]


def run_pipeline(engine, samples):
    pipeline = Pipeline(engine)
    return feed(pipeline, samples.astype(np.float32)) + pipeline.flush()


def gather(records):
    return Gatherer(Path()).add(records).finish()


def words_of(records):
    return [word for record in records if isinstance(record, Chunk) for word in record.words]


def text_of(records):
    return " ".join(word.text for word in words_of(records))


def error_rate(reference, hypothesis):
    return jiwer.wer(normalise(reference), normalise(hypothesis))


def airgist(*arguments, **environment):
    command = [sys.executable, "-m", "airgist_host", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@cache
def tune(seconds, seed):
    """Plucked chords, a melody and a drum; other notes and another tempo for each seed."""
    rng = np.random.default_rng(seed)
    beat = round(SAMPLE_RATE * rng.uniform(0.22, 0.34))
    t = np.arange(4 * beat) / SAMPLE_RATE
    samples = np.zeros(round(seconds * SAMPLE_RATE) + len(t))
    for i, start in enumerate(range(0, len(samples) - len(t), beat)):
        root = rng.choice([0, 5, 7, 9]) + seed % 5
        chord = [root - 12, root, root + 4, root + 7] if i % 4 == 0 else []
        for semitone in [*chord, 12 + seed % 5 + rng.choice([0, 2, 4, 7, 9, 12])]:
            note = sum(np.sin(2 * np.pi * 165 * 2 ** (semitone / 12) * k * t) / k**1.3 for k in range(1, 7))
            samples[start : start + len(t)] += note * np.exp(-2.5 * t) * np.minimum(1, t * 200)
        samples[start : start + len(t)] += rng.normal(0, 0.6, len(t)) * np.exp(-45 * t)
    return (samples[: -len(t)] / 30).astype(np.float32)


def typed(sentences):
    return Recording(Path(), Transcript(plain.parse(" ".join(sentences))))
