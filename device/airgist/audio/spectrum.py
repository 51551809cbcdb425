"""Windows and filter banks for short-time spectra."""

from typing import Any

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats


def hann(n_samples: int) -> Floats:
    """The periodic Hann window."""
    return np.hanning(n_samples + 1)[:-1].astype(np.float32)


def stretches(samples: Floats, n_samples: int, hop: int) -> Floats:
    """A view of overlapping stretches, one a row."""
    return np.lib.stride_tricks.sliding_window_view(samples, n_samples)[::hop]


def triangular_filters(edges_hz: Any, n_fft: int) -> Floats:
    """Bins × filters. Filter i rises from edge i to edge i+1 and falls to edge i+2; all have one area."""
    bins_hz = np.fft.rfftfreq(n_fft, 1 / SAMPLE_RATE)
    triangles = [
        np.interp(bins_hz, edges_hz[i : i + 3], [0, 2 / (edges_hz[i + 2] - edges_hz[i]), 0])
        for i in range(len(edges_hz) - 2)
    ]
    return np.stack(triangles, axis=1).astype(np.float32)


def mel_filters(n_mels: int, n_fft: int, low_hz: float, high_hz: float) -> Floats:
    """Slaney's mel scale, as Whisper was trained on: linear to 1 kHz (15 mels), logarithmic above."""
    log_step = np.log(6.4) / 27
    low, high = (hz * 0.015 if hz < 1000 else 15 + np.log(hz / 1000) / log_step for hz in (low_hz, high_hz))
    mels = np.linspace(low, high, n_mels + 2)
    return triangular_filters(np.where(mels < 15, mels / 0.015, 1000 * np.exp((mels - 15) * log_step)), n_fft)
