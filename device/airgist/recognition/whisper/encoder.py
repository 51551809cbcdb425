"""Runs the encoder's graphs on one window, merging frames between them."""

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


class Encoding(NamedTuple):
    memory: dict[str, Any]  # what the decoder attends to, by the name of its input
    sizes: Floats  # of each merged frame, in original frames


class Encoder:
    def __init__(self, folder: ModelFolder, kept_shares: tuple[float, ...] = KEPT_SHARES) -> None:
        self._kept_shares = kept_shares
        self._front = folder.session("front")
        self._layers = [
            (folder.session(f"attention{i}"), folder.session(f"feed_forward{i}"))
            for i in range(folder.manifest.n_encoder_layers)
        ]
        self._memory = folder.session("memory")
        self._positions = folder.array("frame_positions")
        self._position_sums = np.pad(np.cumsum(self._positions, axis=0), ((1, 0), (0, 0)))
        self._peak = np.array(63 if folder.saturating else 127, np.float32)  # of int8 keys and values
        self.most_frames = ceil(WINDOW_FRAMES * kept_shares[: len(self._layers)][-1]) + 1

    def encode(self, samples: Floats) -> Encoding:
        frames, sizes = self._embed(samples)
        n_padding = int(np.count_nonzero(sizes > 1))  # kept apart: squeezing these would cost speech its frames
        n_plain = len(frames) - n_padding
        for i, (attention, feed_forward) in enumerate(self._layers):
            (frames,) = attention.run(None, {"frames": frames, "log_sizes": np.log(sizes), "peak": self._peak})
            if i < len(self._kept_shares):
                n_kept = max(_FEWEST_FRAMES, ceil(n_plain * self._kept_shares[i])) + n_padding
                frames, sizes = merge(frames, sizes, n_kept)
            (frames,) = feed_forward.run(None, {"frames": frames})
        names = [output.name for output in self._memory.get_outputs()]
        memory = self._memory.run(names, {"frames": frames, "peak": self._peak})
        return Encoding(dict(zip(names, memory, strict=True)), sizes)

    def _embed(self, samples: Floats) -> tuple[Floats, Floats]:
        """Frames with their positions added, and their sizes, which sum to a whole window."""
        n_plain = min(WINDOW_FRAMES, ceil(len(samples) / FRAME_SAMPLES) + _PLAIN_PADDING_FRAMES)
        padded = np.pad(np.pad(samples, (0, n_plain * FRAME_SAMPLES - len(samples))), FFT_SAMPLES // 2, "reflect")
        overlapping = np.ascontiguousarray(stretches(padded, FFT_SAMPLES, MEL_HOP_SAMPLES)[:-1])
        (plain,) = self._front.run(None, {"stretches": overlapping})
        edges = np.append(np.arange(n_plain, WINDOW_FRAMES, _PADDING_FRAME_SIZE), WINDOW_FRAMES)
        positions = np.diff(self._position_sums[edges], axis=0) / np.diff(edges).astype(np.float32)[:, None]
        silence = plain[-2]  # the last frame also sees the convolutions' own padding
        frames = np.vstack([plain + self._positions[:n_plain], silence + positions])
        return frames, np.concatenate([np.ones(n_plain), np.diff(edges)], dtype=np.float32)
