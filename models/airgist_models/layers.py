"""Reads a checkpoint's weights, and builds the quantised pieces that graphs are made of."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airgist.audio import Floats
from airgist_models.graph import Tensor

HEAD_WIDTH = 64  # in every size of Whisper
_GELU_DEPTH, _GELU_ZERO = 0.17, 40  # how far below zero it goes, and the codes kept for that


class Linear(NamedTuple):
    weight: Floats  # inputs × outputs
    bias: Floats

    def quantised(self) -> tuple[NDArray[np.int8], Floats]:
        """Return symmetric int8 weights, and a scale for each output channel."""
        scale = np.abs(self.weight).max(axis=0, initial=1e-12) / 127
        codes = self.weight / scale
        return np.round(codes, out=codes).astype(np.int8), scale

    def then(self, layer: "Linear") -> "Linear":
        """Return the one layer that does what this and the next do."""
        return Linear(self.weight @ layer.weight, self.bias @ layer.weight + layer.bias)

    def to_heads(self, heads: Sequence[int]) -> "Linear":
        """Return the layer with only these heads' outputs."""
        return Linear(self.weight[:, channels_of(heads)], self.bias[channels_of(heads)])

    def from_heads(self, heads: Sequence[int]) -> "Linear":
        """Return the layer with only these heads' inputs."""
        return Linear(self.weight[channels_of(heads)], self.bias)


def channels_of(heads: Sequence[int]) -> list[int]:
    return [head * HEAD_WIDTH + i for head in heads for i in range(HEAD_WIDTH)]


class TensorFile(Protocol):
    """An open safetensors file offers these."""

    def keys(self) -> list[str]: ...

    def get_tensor(self, name: str, /) -> ArrayLike: ...


class Weights:
    """Reads tensors from an open safetensors file, one at a time."""

    def __init__(self, tensors: TensorFile, prefix: str = "model.") -> None:
        self._tensors, self._prefix, self._names = tensors, prefix, set(tensors.keys())

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._tensors.get_tensor(self._prefix + name), np.float32)

    def linear(self, name: str) -> Linear:
        weight = self[f"{name}.weight"].T
        return Linear(weight, self._bias(name, weight.shape[1]))

    def convolution(self, name: str) -> Linear:
        """Return the layer for rows that hold each frame of the kernel's width side by side."""
        kernel = self[f"{name}.weight"]  # outputs × inputs × width
        return Linear(kernel.transpose(2, 1, 0).reshape(-1, len(kernel)), self._bias(name, len(kernel)))

    def _bias(self, name: str, width: int) -> Floats:
        """Return zeros for a layer with none, such as Whisper's keys, where it would drop out of the softmax."""
        return self[f"{name}.bias"] if f"{self._prefix}{name}.bias" in self._names else np.zeros(width, np.float32)

    def normalise(self, x: Tensor, name: str, epsilon: float = 1e-5) -> Tensor:
        return x.graph.LayerNormalization(x, self[f"{name}.weight"], self[f"{name}.bias"], epsilon=epsilon)


def quantise(x: Tensor) -> Sequence[Tensor]:
    """Return one window's frames as uint8 codes, with their scale and zero."""
    return x.graph.node("DynamicQuantizeLinear", [x], 3)


def apply(quantised: Sequence[Tensor], layer: Linear, gains: Tensor | None = None) -> Tensor:
    """Apply the layer, and multiply each output by its gain, which costs nothing here."""
    (codes, x_scale, x_zero), (weight, scale) = quantised, layer.quantised()
    scales, bias = (gains * scale, gains * layer.bias) if gains else (scale, layer.bias)
    return codes.graph.MatMulIntegerToFloat(codes, weight, x_scale, scales, x_zero, None, bias)


def project(x: Tensor, *layers: Linear) -> list[Tensor]:
    """Quantise once, and apply each layer."""
    quantised = quantise(x)
    return [apply(quantised, layer) for layer in layers]


def project_activated(x: Tensor, layer: Linear) -> Tensor:
    """Apply GELU, then the layer. Some frames have values far above the rest, so each gets a scale of its own."""
    g = x.graph
    x = g.Gelu(x)
    step = g.Max(g.ReduceMax(x, [1], keepdims=0) * (1 / (255 - _GELU_ZERO)), _GELU_DEPTH / _GELU_ZERO)
    zeros = g.Expand(np.uint8(_GELU_ZERO), g.Shape(step))
    weight, scale = layer.quantised()
    product = g.MatMulIntegerToFloat(g.QuantizeLinear(x, step, zeros, axis=0), weight, 1.0, scale, np.uint8(_GELU_ZERO))
    return product * step.reshape(-1, 1) + layer.bias


def attend(queries: Tensor, keys: Tensor, values: Tensor, n_heads: int, width: int) -> Tensor:
    """Return the attention of every row to every row, in floats."""
    g = queries.graph
    q, k, v = (x.reshape(0, n_heads, -1) for x in (queries, keys, values))
    scores = g.MatMul(q.transpose(1, 0, 2) * (width / n_heads) ** -0.5, k.transpose(1, 2, 0))
    return g.MatMul(g.Softmax(scores), v.transpose(1, 0, 2)).transpose(1, 0, 2).reshape(0, -1)


def side_by_side(x: Tensor, width: int, stride: int) -> Tensor:
    """Put each row beside those that follow it, which makes a convolution a matmul."""
    g, ends = x.graph, [*range(1 - width, 0), np.iinfo(np.int64).max]
    return g.Concat(*(g.Slice(x, [i], [end], [0], [stride]) for i, end in enumerate(ends)), axis=1)


def centre(x: Tensor, peak: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Subtract each channel's mean over time and scale it to stay within `peak`.

    Return int8 codes, scale and mean, with x ≈ codes · scale + mean. Keys and values have large
    constant offsets, which would otherwise use up most of the eight bits.
    """
    g = x.graph
    mean = g.ReduceMean(x, [0], keepdims=0)
    deviation = x - mean
    # The fourth-power norm is never below the largest value, seldom twice it, and far quicker to find.
    squares = deviation * deviation
    scale = (g.Sqrt(g.Sqrt(g.ReduceSum(squares * squares, [0], keepdims=0))) + 1e-9) / peak
    return g.QuantizeLinear(deviation * g.Reciprocal(scale), 1.0, np.int8(0)), scale, mean
