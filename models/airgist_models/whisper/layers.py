"""The checkpoint's weights, and the quantised pieces that encoder and decoder share."""

from typing import Any, NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist_models.graph import Tensor

HEAD_WIDTH = 64  # in every size of Whisper


class Linear(NamedTuple):
    weight: Floats  # inputs × outputs
    bias: Floats

    def quantised(self) -> tuple[Any, Floats]:
        """Symmetric int8 weights, and a scale for each output channel."""
        scale = np.maximum(np.abs(self.weight).max(axis=0), 1e-12) / 127
        return np.round(self.weight / scale).astype(np.int8), scale


class Weights:
    """Reads tensors from an open safetensors file, one at a time."""

    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._tensors.get_tensor(f"model.{name}"), np.float32)

    def linear(self, name: str) -> Linear:
        weight = self[f"{name}.weight"].T
        # Whisper's keys have no bias: it would drop out of the softmax.
        bias = np.zeros(weight.shape[1], np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
        return Linear(weight, bias)

    def normalise(self, x: Tensor, name: str) -> Tensor:
        return x.graph.LayerNormalization(x, self[f"{name}.weight"], self[f"{name}.bias"])


def project(x: Tensor, *layers: Linear) -> list[Tensor]:
    """Quantise one window's frames once, and apply each layer to them."""
    g = x.graph
    codes, x_scale, x_zero = g.node("DynamicQuantizeLinear", [x], 3)
    outputs = []
    for layer in layers:
        weight, scale = layer.quantised()
        outputs.append(g.MatMulIntegerToFloat(codes, weight, x_scale, scale, x_zero, None, layer.bias))
    return outputs


def centre(x: Tensor, peak: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Subtract each channel's mean over time and scale its largest value to `peak`.

    Returns int8 codes, scale and mean, with x ≈ codes · scale + mean. Keys and values have large
    constant offsets, which would otherwise use up most of the eight bits.
    """
    g = x.graph
    mean = g.ReduceMean(x, [0], keepdims=0)
    deviation = x - mean
    scale = (g.ReduceMax(g.Abs(deviation), [0], keepdims=0) + 1e-12) / peak
    return g.QuantizeLinear(deviation * g.Reciprocal(scale), 1.0, np.int8(0)), scale, mean
