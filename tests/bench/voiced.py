"""Text voiced with Piper, kept on disk because that is slow."""

import hashlib

import numpy as np

from airgist_models.voices import speak
from tests.bench.corpus import CACHE


def voiced(text, voice):
    cached = CACHE / f"piper-{hashlib.sha256(f'{voice} {text}'.encode()).hexdigest()[:16]}.npy"
    if not cached.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(cached, speak(text, voice, pause_s=0.45))
    return np.load(cached)
