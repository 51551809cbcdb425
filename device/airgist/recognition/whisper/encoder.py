"""Runs the encoder's graphs on one window, merging frames before each layer."""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Array, Floats
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.front import Front
from airgist.recognition.whisper.manifest import FRAME_SAMPLES, WINDOW_FRAMES
from airgist.recognition.whisper.merging import choose_runs, merge

# For each depth of encoder, the share of a window's frames that each layer takes, and then the decoder. Chosen for
# the least divergence from the original's posteriors at a given cost: merging early does more harm than merging late.
_KEPT_SHARES = {
    4: (0.95, 0.75, 0.55, 0.45, 0.3),
    6: (0.9, 0.75, 0.6, 0.45, 0.35, 0.3, 0.3),
    12: (0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.43, 0.4, 0.4, 0.38, 0.38, 0.35, 0.35),
}
# Speech that is a fifth quiet pauses is slow and clean, and bears more merging. With none it is fast, or has noise or
# music under it, and bears less. Each pair is for those two ends.
_PAUSED_SHARES = (0.0, 0.2)
_EXPONENTS = (0.75, 1.4)  # of the kept shares
_FEWEST_FRAMES = (450, 250)  # a short window costs little anyway
# Under noise or music the words are in doubt already, and merging tips them. The exponent then shrinks to a share.
_CONTRASTS_DB, _EXPONENT_SHARES = (12, 17), (0.4, 1.0)
_FLOOR_PERCENTILE = 10
_BLOCK_FRAMES = 200  # go through a feed-forward graph together; more would only take more memory
# Some heads look only near their own frame: each block of queries gets its own keys, and so many more on each side.
_NEAR_QUERIES, _NEAR_MARGIN = 64, 32
_MARGIN_STEP = 8
_PEAK, _SATURATING_PEAK = 127, 63  # of int8 keys and values; see `runtime.is_saturating`


class Encoding(NamedTuple):
    memory: dict[str, Array]  # what the decoder attends to, by the name of its input
    sizes: Floats  # of each merged frame, in original frames


class NearBlocks(NamedTuple):
    """The frames that each block takes, by the names of the attention graph's inputs."""

    query_frames: NDArray[np.int64]
    key_frames: NDArray[np.int64]


def near_blocks(n_frames: int, density: float = 1) -> NearBlocks:
    """Cut the queries into blocks, and give each the keys around it. The last frame fills the last block.

    Where frames are `density` times as many as is usual in their layer, it takes more of them to reach as far.
    """
    firsts = np.arange(0, n_frames, _NEAR_QUERIES)[:, None]
    margin = _MARGIN_STEP * round(_NEAR_MARGIN * max(1, density) / _MARGIN_STEP)
    n_keys = min(_NEAR_QUERIES + 2 * margin, n_frames)
    return NearBlocks(
        np.minimum(firsts + np.arange(_NEAR_QUERIES), n_frames - 1),
        np.clip(firsts - margin, 0, n_frames - n_keys) + np.arange(n_keys),
    )


def kept_shares(n_layers: int) -> list[float]:
    """Return the shares for this depth. One that has none of its own gets the nearest one's, stretched."""
    nearest = min(_KEPT_SHARES, key=lambda depth: abs(depth - n_layers))
    return list(np.interp(np.linspace(0, nearest, n_layers + 1), range(nearest + 1), _KEPT_SHARES[nearest]))


def frame_counts(shares: list[float], sizes: Floats, samples: Floats) -> list[int]:
    """Return the frames to keep at each step. Those of silence are counted apart, so they cost speech none."""
    n_plain = int(np.count_nonzero(sizes == 1))
    paused_share = 1 - n_plain * FRAME_SAMPLES / len(samples)
    exponent, fewest = (np.interp(paused_share, _PAUSED_SHARES, ends) for ends in (_EXPONENTS, _FEWEST_FRAMES))
    exponent *= np.interp(_contrast_db(samples), _CONTRASTS_DB, _EXPONENT_SHARES)
    counts = [ceil(max(fewest, n_plain * share**exponent)) + len(sizes) - n_plain for share in shares]
    return [*counts[:-1], min(counts[-1], ceil(WINDOW_FRAMES * shares[-1]))]


def _contrast_db(samples: Floats) -> float:
    """Return how far the mean power is above that of the quietest frames."""
    frames = np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
    power = np.einsum("ij,ij->i", frames, frames) + 1e-12
    return float(10 * np.log10(power.mean() / np.percentile(power, _FLOOR_PERCENTILE)))


class Encoder:
    def __init__(self, folder: ModelFolder, n_threads: int = 1, merging: bool = True) -> None:
        n_layers = folder.manifest.n_encoder_layers
        self._front = Front(folder, n_threads)
        self._layers = [
            (folder.session(f"attention{i}", n_threads), folder.session(f"feed_forward{i}", n_threads))
            for i in range(n_layers)
        ]
        self._marks = [folder.session(f"marks{i}", n_threads) for i in range(n_layers + 1)]
        self._memory = folder.session("memory", n_threads)
        self._shares = kept_shares(n_layers) if merging else [1.0] * (n_layers + 1)
        self._usual_shares = np.power(kept_shares(n_layers), min(_EXPONENTS))
        self._peak = np.array(_SATURATING_PEAK if folder.saturating else _PEAK, np.float32)
        self.most_frames = ceil(WINDOW_FRAMES * self._shares[-1])

    def encode(self, samples: Floats) -> Encoding:
        frames, sizes = self._front.embed(samples)
        counts, n_first = frame_counts(self._shares, sizes, samples), len(frames)
        for layer, (attention, feed_forward) in enumerate(self._layers):
            frames, sizes = self._merged(layer, frames, sizes, counts[layer])
            near = near_blocks(len(frames), len(frames) / (n_first * self._usual_shares[layer]))._asdict()
            (frames,) = attention.run(None, {"frames": frames, "log_sizes": np.log(sizes), "peak": self._peak} | near)
            for block in np.array_split(frames, ceil(len(frames) / _BLOCK_FRAMES)):
                (block[:],) = feed_forward.run(None, {"frames": block})
        frames, sizes = self._merged(len(self._layers), frames, sizes, counts[-1])
        names = [output.name for output in self._memory.get_outputs()]
        memory = self._memory.run(names, {"frames": frames, "peak": self._peak})
        return Encoding(dict(zip(names, memory, strict=True)), sizes)

    def _merged(self, layer: int, frames: Floats, sizes: Floats, n_kept: int) -> tuple[Floats, Floats]:
        if len(frames) <= n_kept:
            return frames, sizes
        (marks,) = self._marks[layer].run(None, {"frames": frames})
        return merge(frames, sizes, choose_runs(marks, sizes, n_kept))
