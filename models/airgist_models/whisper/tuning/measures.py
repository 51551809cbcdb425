"""What was measured of a checkpoint, and what the builder makes of it. One that was not measured is built whole."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Floats
from airgist.recognition.whisper.manifest import Manifest
from airgist_models.layers import Linear, Weights

FOLDER = Path(__file__).parent
NEAR = 0  # in place of a stride: the head takes every key near its query, and no other
STRIDES = (NEAR, 1, 2, 3)  # between the keys that an encoder head takes

# Harms are estimates of the divergence from the original's posteriors, in nats for a token. The prices are the harm
# that is accepted for a saving, and were chosen by the divergence on other recordings.
_SCORES_PRICE = 1.5e-3  # for all of a head's scores in an unmerged window
_NEAR_SCORES = 0.12  # the cost of a near head for each frame, against that of a whole one in an unmerged window
_CROSS_HEAD_PRICE = 0.15e-3
_MULTIPLICATION_PRICE = 8e-13  # for one in a window, as a bottleneck saves it
_PRICED_HEADS = 48  # in the encoder of base.en, for which the prices were chosen


class Measures(NamedTuple):
    fingerprint: NDArray[np.uint32]
    mark_codes: NDArray[np.int8]  # merges × width × marks; see `recognition.whisper.merging`
    mark_scales: Floats
    stride_harms: Floats  # encoder layers × strides × heads
    cross_harms: Floats  # decoder layers × heads: of putting a cross-attention head's mean in its place
    cross_means: Floats  # decoder layers × width
    cache_peaks: Floats  # decoder layers × 2 × width: the largest keys and values of self-attention
    ranges: Floats  # encoder and then decoder layers × 2 × 2 × width: the least and greatest keys and values of frames
    # The bottlenecks, in the order of `narrowable`. One of rank 0 is none.
    ranks: NDArray[np.intp]
    means: Floats  # bottlenecks × width
    down_codes: NDArray[np.int8]  # width × all the ranks
    down_scales: Floats
    up_codes: NDArray[np.int8]  # all the ranks × width
    up_scales: Floats  # bottlenecks × width


class Bottleneck(NamedTuple):
    down: Linear
    up: Linear


def fingerprint(weights: Weights) -> int:
    """Return a number that any further training of the encoder or the decoder would change."""
    names = [f"{half}.layers.0.self_attn.{part}_proj.weight" for half in ("encoder", "decoder") for part in "qv"]
    return zlib.crc32(b"".join(weights[name].astype("<f4").tobytes() for name in names))


def find_measures(weights: Weights) -> Measures | None:
    wanted = fingerprint(weights)
    for path in FOLDER.glob("*.npz"):
        with np.load(path) as stored:
            if stored["fingerprint"] == wanted:
                return Measures(**stored)
    return None


def key_strides(measures: Measures | None, manifest: Manifest, layer: int, kept_share: float) -> list[int]:
    """Return the stride of each of an encoder layer's heads: the one with the least harm and cost together."""
    if not measures:
        return [1] * manifest.n_heads
    costs = np.array([kept_share * _NEAR_SCORES if stride == NEAR else kept_share**2 / stride for stride in STRIDES])
    totals = measures.stride_harms[layer] + _SCORES_PRICE * _discount(manifest) * costs[:, None]
    return [STRIDES[i] for i in totals.argmin(axis=0)]


def cross_heads(measures: Measures | None, manifest: Manifest, layer: int) -> list[int]:
    """Return the cross-attention heads that a decoder layer keeps, which are at least one, and all that give times."""
    if not measures:
        return list(range(manifest.n_heads))
    harms = measures.cross_harms[layer]
    return [
        head
        for head, harm in enumerate(harms)
        if harm >= min(_CROSS_HEAD_PRICE * _discount(manifest), harms.max())
        or [layer, head] in manifest.alignment_heads
    ]


def narrowable(manifest: Manifest) -> dict[str, int]:
    """Return the normalisations that a bottleneck may follow, with the outputs of the layers that each one feeds."""
    return {
        f"encoder.layers.{i}.{name}_layer_norm": n_widths * manifest.width
        for i in range(manifest.n_encoder_layers)
        for name, n_widths in (("self_attn", 3), ("final", 4))
    }


def bottleneck(measures: Measures | None, manifest: Manifest, name: str) -> Bottleneck | None:
    i = list(narrowable(manifest)).index(name)
    if not (measures and measures.ranks[i]):
        return None
    own = slice(measures.ranks[:i].sum(), measures.ranks[: i + 1].sum())
    down, mean = measures.down_codes[:, own] * measures.down_scales[own], measures.means[i]
    return Bottleneck(Linear(down, -mean @ down), Linear(measures.up_codes[own] * measures.up_scales[i], mean))


def multiplication_price(manifest: Manifest) -> float:
    """Return 0 for a larger model, which is chosen for its accuracy, and whose bottlenecks would be many megabytes."""
    return _MULTIPLICATION_PRICE if _discount(manifest) == 1 else 0


def _discount(manifest: Manifest) -> float:
    """Return a larger model's share of the prices: a head is less of its time, and it is chosen for its accuracy."""
    return min(1.0, _PRICED_HEADS / (manifest.n_encoder_layers * manifest.n_heads)) ** 2
