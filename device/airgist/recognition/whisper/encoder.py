"""Runs the encoder's graphs on one window, merging frames between them."""

from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist.audio.spectrum import stretches
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.manifest import FFT_SAMPLES, FRAME_SAMPLES, MEL_HOP_SAMPLES, WINDOW_FRAMES
from airgist.recognition.whisper.merging import merge

# The share of a window's frames left after each of the first layers. Fewer, and noisy speech suffers.
KEPT_SHARES = (0.78, 0.6, 0.5, 0.43)
_FEWEST_FRAMES = 350  # below this the weights, not the frames, set the cost, so merging gains little
# Whisper needs its 30 s, but silence is all alike: past the first frames of it, one stands for many.
_PLAIN_PADDING_FRAMES = 10
_PADDING_FRAME_SIZE = 25
# So is a quiet pause, past its edges. In noise none is found, and no weak sound is taken for one.
_PAUSE_DB, _PAUSE_EDGE_FRAMES, _PAUSE_FRAME_SIZE = 30, 3, 5


class Encoding(NamedTuple):
    memory: dict[str, Any]  # what the decoder attends to, by the name of its input
    sizes: Floats  # of each merged frame, in original frames


class Encoder:
    def __init__(self, folder: ModelFolder, n_threads: int = 1, kept_shares: tuple[float, ...] = KEPT_SHARES) -> None:
        self._kept_shares = kept_shares
        self._squeezes_pauses = not folder.manifest.languages  # multilingual models then miss the speech
        self._front = folder.session("front", n_threads)
        self._layers = [
            (folder.session(f"attention{i}", n_threads), folder.session(f"feed_forward{i}", n_threads))
            for i in range(folder.manifest.n_encoder_layers)
        ]
        self._memory = folder.session("memory", n_threads)
        self._positions = folder.array("frame_positions")
        self._peak = np.array(63 if folder.saturating else 127, np.float32)  # of int8 keys and values
        self.most_frames = ceil(WINDOW_FRAMES * kept_shares[: len(self._layers)][-1]) + 1

    def encode(self, samples: Floats) -> Encoding:
        frames, sizes = self._embed(samples)
        n_silent = int(np.count_nonzero(sizes > 1))  # kept apart: squeezing these would cost speech its frames
        n_plain = len(frames) - n_silent
        for i, (attention, feed_forward) in enumerate(self._layers):
            (frames,) = attention.run(None, {"frames": frames, "log_sizes": np.log(sizes), "peak": self._peak})
            if i < len(self._kept_shares):
                n_kept = max(_FEWEST_FRAMES, ceil(n_plain * self._kept_shares[i])) + n_silent
                frames, sizes = merge(frames, sizes, n_kept)
            (frames,) = feed_forward.run(None, {"frames": frames})
        names = [output.name for output in self._memory.get_outputs()]
        memory = self._memory.run(names, {"frames": frames, "peak": self._peak})
        return Encoding(dict(zip(names, memory, strict=True)), sizes)

    def _embed(self, samples: Floats) -> tuple[Floats, Floats]:
        """Frames with their positions added, and their sizes, which sum to a whole window."""
        n_plain = min(WINDOW_FRAMES, ceil(len(samples) / FRAME_SAMPLES) + _PLAIN_PADDING_FRAMES)
        padded = np.pad(np.pad(samples, (0, n_plain * FRAME_SAMPLES - len(samples))), FFT_SAMPLES // 2, "reflect")
        # The window is symmetric, so the spectrum's real part needs only sums of its halves, and the rest differences.
        half = FFT_SAMPLES // 2
        rising = stretches(padded[1:], half, MEL_HOP_SAMPLES)[: 2 * n_plain]
        falling = stretches(padded[::-1].copy(), half, MEL_HOP_SAMPLES)[2 * n_plain : 0 : -1]
        (plain,) = self._front.run(None, {"sums": rising + falling, "differences": rising - falling})
        firsts = _unsqueezed(padded, n_plain) if self._squeezes_pauses else np.arange(n_plain)
        edges = np.concatenate([firsts, np.arange(n_plain, WINDOW_FRAMES, _PADDING_FRAME_SIZE), [WINDOW_FRAMES]])
        sizes = np.diff(edges)
        middles = firsts + sizes[: len(firsts)] // 2
        silence = plain[-2]  # the last frame also sees the convolutions' own padding
        padding = [silence + self._positions[a:b].mean(axis=0) for a, b in pairwise(edges[len(firsts) :].tolist())]
        return np.vstack([plain[middles] + self._positions[middles], *padding]), sizes.astype(np.float32)


def _unsqueezed(padded: Floats, n_frames: int) -> Any:
    """The frames that stand by themselves, or for the next few of a pause."""
    steps = np.diff(padded[FFT_SAMPLES // 2 :][: n_frames * FRAME_SAMPLES].reshape(n_frames, -1))  # lifts consonants
    power = np.einsum("ij,ij->i", steps, steps)
    loud = power >= np.percentile(power, 90) * 10 ** (-_PAUSE_DB / 10)
    near = np.convolve(loud, np.ones(2 * _PAUSE_EDGE_FRAMES + 1))[_PAUSE_EDGE_FRAMES:][:n_frames] > 0
    squeezed = np.pad(~near, (0, -n_frames % _PAUSE_FRAME_SIZE)).reshape(-1, _PAUSE_FRAME_SIZE)
    squeezed[:] = squeezed.all(axis=1, keepdims=True)
    squeezed[:, 0] = False
    return np.flatnonzero(~squeezed.ravel()[:n_frames])
