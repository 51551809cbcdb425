"""Makes singing from speech with the WORLD vocoder, since few sung recordings may be trained on."""

from typing import NamedTuple

import numpy as np
import pyworld
from numpy.random import Generator

from airgist.audio import SAMPLE_RATE, Array, Floats

_PERIOD_MS = 10
_SCALES = ([0, 2, 4, 5, 7, 9, 11], [0, 2, 3, 5, 7, 8, 10], [0, 3, 5, 7, 10])


class Voice(NamedTuple):
    """Holds WORLD's analysis, a row every 10 ms."""

    pitch_hz: Array
    envelope: Array
    aperiodicity: Array


def analyse(samples: Floats) -> Voice:
    x = samples.astype(float)
    pitch, times = pyworld.dio(x, SAMPLE_RATE, frame_period=_PERIOD_MS, allowed_range=0.2, speed=2)
    pitch = pyworld.stonemask(x, pitch, times, SAMPLE_RATE)
    return Voice(pitch, pyworld.cheaptrick(x, pitch, times, SAMPLE_RATE), pyworld.d4c(x, pitch, times, SAMPLE_RATE))


def spoken(voice: Voice, rng: Generator) -> Floats:
    """Make another speaker, livelier or flatter. It also stops the vocoder's own sound from meaning song."""
    voiced = voice.pitch_hz > 0
    contour = np.where(voiced, voice.pitch_hz, 1) / np.median(voice.pitch_hz[voiced])
    pitch = np.where(voiced, 2 ** rng.uniform(6.3, 8) * contour ** rng.uniform(0.5, 1.5), 0)
    rows = np.arange(0, len(pitch), rng.uniform(0.7, 1.4)).astype(int)
    return _synthesise(voice, rows, pitch[rows], rng)


def sung(voice: Voice, rng: Generator) -> Floats:
    """Stretch each syllable's vowel over beats, and put it on a note of a scale."""
    loudness = np.convolve(np.sqrt(voice.envelope[:, 10:160].sum(axis=1)), np.hanning(7), "same")
    dips = 1 + np.flatnonzero((loudness[1:-1] < loudness[:-2]) & (loudness[1:-1] <= loudness[2:]))
    beat = rng.uniform(15, 36)
    lengths = rng.dirichlet([6, 3, 1, 0.7, 0.3])
    scale, degree = _SCALES[rng.integers(len(_SCALES))], 0
    rows: list[Array] = []
    notes: list[Array] = []
    for syllable in np.split(np.arange(len(loudness)), dips):
        vowel = np.where(
            voice.pitch_hz[syllable] > 0, (loudness[syllable] / (loudness[syllable].max() + 1e-12)) ** 3, 0
        )
        if vowel.sum() > 2:
            extra = max(0, beat * rng.choice([1, 2, 3, 4, 7], p=lengths) - len(syllable))
            ends = np.cumsum(1 + extra * vowel / vowel.sum())
            syllable = syllable[np.searchsorted(ends, np.arange(ends[-1]))]
            degree = int(np.clip(degree + rng.choice([-3, -2, -1, -1, 0, 0, 0, 1, 1, 2, 3]), -4, 6))
        rows.append(syllable)
        notes.append(np.full(len(syllable), 12 * (degree // len(scale)) + scale[degree % len(scale)]))
    path = np.concatenate(rows)
    t = np.arange(len(path)) * _PERIOD_MS / 1000
    glide = np.hanning(rng.integers(5, 18))
    semitones = np.convolve(np.concatenate(notes), glide / glide.sum(), "same")
    semitones += rng.uniform(0, 0.8) ** 2 * np.sin(2 * np.pi * rng.uniform(4.5, 7) * t)
    semitones += np.convolve(rng.normal(0, rng.uniform(0.03, 0.2), len(t)), np.hanning(15), "same")
    voiced = voice.pitch_hz > 0
    # Singers keep some of the dips that consonants give to the pitch of speech.
    inflection = np.gradient(np.log2(np.interp(np.arange(len(voiced)), np.flatnonzero(voiced), voice.pitch_hz[voiced])))
    semitones += rng.uniform(0, 25) * np.clip(inflection[path], -0.05, 0.05)
    return _synthesise(voice, path, np.where(voiced[path], 2 ** (rng.uniform(7, 8.6) + semitones / 12), 0), rng)


def _synthesise(voice: Voice, rows: Array, pitch_hz: Array, rng: Generator) -> Floats:
    n_bins = voice.envelope.shape[1]
    tract = np.minimum(np.arange(n_bins) * rng.uniform(0.85, 1.18), n_bins - 1).astype(int)
    arrays = (pitch_hz, voice.envelope[rows][:, tract], voice.aperiodicity[rows])
    return pyworld.synthesize(*map(np.ascontiguousarray, arrays), SAMPLE_RATE, _PERIOD_MS).astype(np.float32)
