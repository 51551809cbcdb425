"""Where tests get their audio, and how they run the product on it."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import jiwer
import numpy as np
import pytest
from whisper_normalizer.english import EnglishTextNormalizer

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.pipeline import Chunk, Pipeline
from airgist_models import voices

ROOT = Path(__file__).parents[1]
BULLETIN = ROOT / "docs/demo/bulletin.opus"
BULLETIN_TEXT = BULLETIN.with_suffix(".txt").read_text()
DATA = Path(os.environ.get("AIRGIST_DATA", ROOT.parent / "shared/data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no measurement data; set AIRGIST_DATA")

speak = cache(voices.speak)
normalise = EnglishTextNormalizer()


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def read_samples(path):
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks()))


def feed(pipeline, samples, block=SAMPLE_RATE):
    return [record for i in range(0, len(samples), block) for record in pipeline.feed(samples[i : i + block])]


def run_pipeline(engine, samples):
    pipeline = Pipeline(engine)
    return feed(pipeline, samples.astype(np.float32)) + pipeline.flush()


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
