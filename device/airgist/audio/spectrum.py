"""Windows and filter banks for short-time spectra."""

import numpy as np
from numpy.typing import NDArray

from airgist.audio import SAMPLE_RATE, Floats

_KNEE_HZ, _KNEE_MELS, _MELS_PER_HZ = 1000, 15, 0.015
_LOG_STEP = np.log(6.4) / 27  # above the knee, 27 mels raise the frequency 6.4 times


def hann(n_samples: int) -> Floats:
    """Return the periodic Hann window."""
    return np.hanning(n_samples + 1)[:-1].astype(np.float32)


def stretches(samples: Floats, n_samples: int, hop: int) -> Floats:
    """Return a view of overlapping stretches, one a row."""
    return np.lib.stride_tricks.sliding_window_view(samples, n_samples)[::hop]


def triangular_filters(edges_hz: NDArray[np.float64], n_fft: int) -> Floats:
    """Return bins × filters. Filter i rises from edge i to edge i+1 and falls to edge i+2; all have one area."""
    bins_hz = np.fft.rfftfreq(n_fft, 1 / SAMPLE_RATE)
    triangles = [
        np.interp(bins_hz, edges_hz[i : i + 3], [0, 2 / (edges_hz[i + 2] - edges_hz[i]), 0])
        for i in range(len(edges_hz) - 2)
    ]
    return np.stack(triangles, axis=1).astype(np.float32)


def mel_filters(n_mels: int, n_fft: int, low_hz: float, high_hz: float) -> Floats:
    """Return filters on Slaney's mel scale, as Whisper was trained on: linear to its knee, logarithmic above."""
    mels = np.linspace(_mel(low_hz), _mel(high_hz), n_mels + 2)
    edges_hz = np.where(mels < _KNEE_MELS, mels / _MELS_PER_HZ, _KNEE_HZ * np.exp((mels - _KNEE_MELS) * _LOG_STEP))
    return triangular_filters(edges_hz, n_fft)


def _mel(hz: float) -> float:
    return hz * _MELS_PER_HZ if hz < _KNEE_HZ else _KNEE_MELS + np.log(hz / _KNEE_HZ) / _LOG_STEP
