"""Token times from the attention that the decoder paid to each frame while it wrote them."""

import numpy as np

from airgist.audio import Floats

_NEAR_FRAMES = 3


def align(attention: Floats, sizes: Floats, n_frames: int) -> tuple[list[int], list[float]]:
    """Return the first frame of each token, and the share of its attention near its own frames.

    `attention` is tokens × heads × merged frames.
    """
    merged_frame_of = np.repeat(np.arange(len(sizes)), sizes.astype(int))[:n_frames]
    spoken_sizes = np.bincount(merged_frame_of)  # without the padding
    shares = attention[:, :, : len(spoken_sizes)]
    shares = shares / (shares.sum(axis=2, keepdims=True) + 1e-12)
    standard = (shares - shares.mean(axis=0)) / (shares.std(axis=0) + 1e-12)
    starts = np.pad(np.cumsum(spoken_sizes), (1, 0))[_best_path(standard.mean(axis=1) * spoken_sizes)].tolist()
    running = np.pad(np.cumsum(shares.mean(axis=1), axis=1), ((0, 0), (1, 0)))
    firsts, lasts = (
        merged_frame_of[np.clip(np.array(edges) + margin, 0, n_frames - 1)]
        for edges, margin in ((starts, -_NEAR_FRAMES), ([*starts[1:], n_frames], _NEAR_FRAMES))
    )
    tokens = np.arange(len(starts))
    return starts, (running[tokens, lasts + 1] - running[tokens, firsts]).tolist()


def _best_path(affinity: Floats) -> list[int]:
    """Give every frame to one token, in order, for the greatest total affinity (dynamic time warping).

    A token may get no frame at all, which is how an invented one shows.
    """
    n_tokens, n_frames = affinity.shape
    running = np.pad(np.cumsum(affinity, axis=1), ((0, 0), (1, 0)))
    entries = np.zeros_like(running)  # the worth of starting each token at each frame
    best = running[0]  # of the tokens so far, when they take the first j frames
    for token in range(1, n_tokens):
        entries[token] = best - running[token]
        best = running[token] + np.maximum.accumulate(entries[token])
    starts, end = [0] * n_tokens, n_frames
    for token in range(n_tokens - 1, 0, -1):
        starts[token] = end = int(entries[token, : end + 1].argmax())
    return starts
