"""From a window's samples to the encoder's first frames. Silence is all alike, so one frame stands for several."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Floats
from airgist.audio.spectrum import stretches
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.manifest import FFT_SAMPLES, FRAME_SAMPLES, MEL_HOP_SAMPLES, WINDOW_FRAMES

# Whisper needs its 30 s. Past the first frames of the padding, they are taken this many at a time.
_PLAIN_PADDING_FRAMES = 10
_PADDING_FRAME_SIZE = 12
# The same for a quiet pause, past its edges. In noise none is found, and no weak sound is taken for one.
_PAUSE_DB, _PAUSE_EDGE_FRAMES, _PAUSE_FRAME_SIZE = 30, 2, 4
_LOUD_PERCENTILE = 90  # the level against which a pause is quiet
_HALF = FFT_SAMPLES // 2


class Front:
    def __init__(self, folder: ModelFolder, n_threads: int) -> None:
        self._squeezes_pauses = not folder.manifest.languages  # multilingual models then miss the speech
        self._session = folder.session("front", n_threads)
        self._positions = folder.array("frame_positions")
        self._padding_positions = self._positions.reshape(-1, _PADDING_FRAME_SIZE, folder.manifest.width).mean(axis=1)

    def embed(self, samples: Floats) -> tuple[Floats, Floats]:
        """Return the frames with their positions added, and their sizes, which sum to a whole window."""
        n_plain = min(WINDOW_FRAMES, ceil(len(samples) / FRAME_SAMPLES) + _PLAIN_PADDING_FRAMES)
        n_plain += -n_plain % _PADDING_FRAME_SIZE
        samples = np.pad(samples, (0, n_plain * FRAME_SAMPLES - len(samples)))
        firsts = _unsqueezed(samples) if self._squeezes_pauses else np.arange(n_plain)
        sizes = np.diff([*firsts, *range(n_plain, WINDOW_FRAMES + 1, _PADDING_FRAME_SIZE)])
        middles = firsts + sizes[: len(firsts)] // 2
        (plain,) = self._session.run(None, _folded(samples) | {"wanted": middles})
        silence = plain[-2]  # the last frame also sees the convolutions' own padding
        padding = silence + self._padding_positions[n_plain // _PADDING_FRAME_SIZE :]
        plain += self._positions[middles]
        return np.vstack([plain, padding]), sizes.astype(np.float32)


def _folded(samples: Floats) -> dict[str, Floats]:
    """Fold each stretch in two.

    The spectrum's window is symmetric, so its real part needs only sums of the halves, and the rest differences.
    """
    padded, n_steps = np.pad(samples, _HALF, "reflect"), len(samples) // MEL_HOP_SAMPLES
    rising = stretches(padded[1:], _HALF, MEL_HOP_SAMPLES)[:n_steps]
    falling = stretches(padded[::-1].copy(), _HALF, MEL_HOP_SAMPLES)[n_steps:0:-1]
    return {"sums": rising + falling, "differences": rising - falling}


def _unsqueezed(samples: Floats) -> NDArray[np.intp]:
    """Return the frames that stand by themselves, or for the next few of a pause."""
    steps = np.diff(samples.reshape(-1, FRAME_SAMPLES))  # lifts consonants
    power = np.einsum("ij,ij->i", steps, steps)
    loud = power >= np.percentile(power, _LOUD_PERCENTILE) * 10 ** (-_PAUSE_DB / 10)
    near = np.convolve(loud, np.ones(2 * _PAUSE_EDGE_FRAMES + 1), "same") > 0
    squeezed = np.pad(~near, (0, -len(near) % _PAUSE_FRAME_SIZE)).reshape(-1, _PAUSE_FRAME_SIZE)
    squeezed[:] = squeezed.all(axis=1, keepdims=True)
    squeezed[:, 0] = False
    return np.flatnonzero(~squeezed.ravel()[: len(near)])
