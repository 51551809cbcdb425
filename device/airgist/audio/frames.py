"""One spectral analysis, every 20 ms, shared by the partitioner, the fingerprints and the voice measures."""

from typing import NamedTuple, Self

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.spectrum import hann, mel_filters, stretches

FRAME_SAMPLES = 320
N_MELS = 32
_FFT_SAMPLES = 800  # 50 ms: long enough to part the harmonics of a deep voice
_BIN_HZ = SAMPLE_RATE / _FFT_SAMPLES
_LOW_BINS = slice(6, 166)  # 120 to 3300 Hz, which every channel carries
_LAGS = (1, 2, 4, 8)  # frames; a note holds over all of them, a spoken vowel only over the first
_GLIDES = (-2, -1, 1, 2)  # thirds of a semitone in two frames
_N_BANDS = 3
_LOG_HZ = 150 * 2 ** (np.arange(159) / 36)  # thirds of a semitone, up to the top of the low bins
_PITCHES_HZ = 65 * 2 ** (np.arange(64) / 24)  # quarter tones, up to 400 Hz
_MEL_RANGE_HZ = (50, 7600)
_ENVELOPE_HZ = 120  # the spread of the smoothing that leaves only the spectrum's envelope
_HIGHEST_COMB_HZ = 1500  # the voice is strongest below this
_LEAST_SHARE = np.float32(1e-6)  # of a frame's strongest bin, so that no bin lies over 60 dB below it
_USUAL_CONTRAST_DB = 60  # brings that feature to the scale of the others
_VOICED = 0.35  # correlation with the best harmonic comb

N_STEADINESS = _N_BANDS * (len(_LAGS) + 1) + len(_GLIDES)
_BEFORE = max(_LAGS) * FRAME_SAMPLES + (_FFT_SAMPLES - FRAME_SAMPLES) // 2
_AFTER = (_FFT_SAMPLES - FRAME_SAMPLES) // 2
_BLOCK_SAMPLES = 128 * FRAME_SAMPLES  # keeps the working arrays in the processor's cache


class Frames(NamedTuple):
    """These are the spectral measures of some frames. Each array has a row for each frame."""

    mel_db: Floats
    steadiness: Floats  # how the harmonics hold or glide
    spectrum_db: Floats  # the low bins
    pitch_hz: Floats  # 0 where unvoiced

    @property
    def n(self) -> int:
        return len(self.mel_db)

    def cut(self, first: int, stop: int | None = None) -> Self:
        return type(self)._make(column[first:stop] for column in self)

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


class Analyser:
    """An analyser turns a stream of samples into frames. Frame i is centred on samples 320 i to 320 (i + 1)."""

    def __init__(self) -> None:
        self._held: Floats = np.zeros(_BEFORE, np.float32)

    def feed(self, samples: Floats) -> list[Frames]:
        held, blocks = np.concatenate([self._held, samples]), []
        while len(held) >= _BEFORE + _BLOCK_SAMPLES + _AFTER:
            blocks.append(_analyse(held[: _BEFORE + _BLOCK_SAMPLES + _AFTER]))
            held = held[_BLOCK_SAMPLES:]
        self._held = held.copy()
        return blocks

    def flush(self) -> list[Frames]:
        n_left = len(self._held) - _BEFORE
        return [_analyse(np.pad(self._held, (0, -n_left % FRAME_SAMPLES + _AFTER)))] if n_left else []


def analyse(samples: Floats) -> Frames:
    analyser = Analyser()
    return Frames.join(analyser.feed(samples) + analyser.flush())


def _whitening() -> Floats:
    """Return the matrix from the low bins to a log-frequency axis, less the envelope, which leaves the harmonics."""
    bins_hz = np.arange(_LOW_BINS.start, _LOW_BINS.stop) * _BIN_HZ
    envelope = np.exp(-0.5 * ((bins_hz[:, None] - bins_hz) / _ENVELOPE_HZ) ** 2)
    resampling = np.maximum(0, 1 - np.abs(bins_hz[:, None] - _LOG_HZ) / np.maximum(_BIN_HZ, _LOG_HZ / 50))
    detail = np.eye(len(bins_hz)) - envelope / envelope.sum(axis=0)
    return (detail @ (resampling / resampling.sum(axis=0))).astype(np.float32)


def _combs() -> Floats:
    """Return a comb for each candidate pitch, over its lower harmonics."""
    combs = np.cos(2 * np.pi * _LOG_HZ[:, None] / _PITCHES_HZ)
    combs[_LOG_HZ >= _HIGHEST_COMB_HZ] = 0
    return (combs / np.linalg.norm(combs, axis=0)).astype(np.float32)


_HANN = hann(_FFT_SAMPLES).astype(float)
_MEL_FILTERS = mel_filters(N_MELS, _FFT_SAMPLES, *_MEL_RANGE_HZ)
_WHITENING, _COMBS = _whitening(), _combs()


def _analyse(samples: Floats) -> Frames:
    parts = np.fft.rfft(stretches(samples, _FFT_SAMPLES, FRAME_SAMPLES) * _HANN).view(float).astype(np.float32)
    parts *= parts
    power = parts[:, ::2] + parts[:, 1::2]
    low = power[:, _LOW_BINS]
    spectrum_db = _decibels(low + low.max(axis=1, keepdims=True) * _LEAST_SHARE)
    harmonics = spectrum_db @ _WHITENING
    now = slice(max(_LAGS), None)
    mel_db = _decibels(power[now] @ _MEL_FILTERS)
    return Frames(mel_db, _steadiness(harmonics), spectrum_db[now], _pitch(harmonics[now]))


def _decibels(power: Floats) -> Floats:
    return np.log(power + np.float32(1e-12)) * np.float32(10 / np.log(10))


def _steadiness(harmonics: Floats) -> Floats:
    bands = harmonics.reshape(len(harmonics), _N_BANDS, -1)
    contrast = np.sqrt(np.einsum("tbf,tbf->tb", bands, bands)) + np.float32(1e-2)
    bands = bands / contrast[:, :, None]
    first, stop = max(_LAGS), len(bands)
    held = [np.einsum("tbf,tbf->tb", bands[first:], bands[first - lag : stop - lag]) for lag in _LAGS]
    flat = bands.reshape(stop, -1)
    now, before = flat[first:, 2:-2], flat[first - 2 : stop - 2]
    glides = [np.einsum("tf,tf->t", now, before[:, 2 + by : flat.shape[1] - 2 + by]) / _N_BANDS for by in _GLIDES]
    return np.column_stack([*held, *glides, contrast[first:] / _USUAL_CONTRAST_DB])


def _pitch(harmonics: Floats) -> Floats:
    fits = harmonics @ _COMBS
    voiced = fits.max(axis=1) > _VOICED * np.sqrt(np.einsum("tf,tf->t", harmonics, harmonics)) + 1
    return np.where(voiced, _PITCHES_HZ[fits.argmax(axis=1)], 0).astype(np.float32)
