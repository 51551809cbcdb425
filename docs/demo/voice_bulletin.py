"""Voices bulletin.txt, which is fiction, as bulletin.opus, and its opening for `airgist-box doctor` to time."""

from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist_models.voices import speak

script = Path(__file__).with_name("bulletin.txt")
paragraphs = [np.pad(speak(text, pace=0.9), (0, SAMPLE_RATE // 2)) for text in script.read_text().split("\n\n")]
write_audio(script.with_suffix(".opus"), np.concatenate(paragraphs), "libopus", 16_000)
write_audio(
    script.parents[2] / "device/airgist/box/speech.opus",
    np.concatenate(paragraphs)[: 28 * SAMPLE_RATE],
    "libopus",
    12_000,
)
