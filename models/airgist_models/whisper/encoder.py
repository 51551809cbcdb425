"""Builds the encoder as a chain of small graphs, so that frames can be merged between them.

Each takes one window. A frame's *size* is the number of original 20 ms frames that it stands for.
"""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.spectrum import hann, mel_filters
from airgist.recognition.whisper.encoder import NearBlocks, kept_shares
from airgist.recognition.whisper.manifest import FFT_SAMPLES, WINDOW_FRAMES, Manifest
from airgist_models.graph import Graph, Tensor
from airgist_models.layers import (
    HEAD_WIDTH,
    Linear,
    Weights,
    apply,
    channels_of,
    project,
    project_activated,
    quantise,
    side_by_side,
)
from airgist_models.whisper.narrowing import enter
from airgist_models.whisper.tuning.measures import NEAR, Measures, bottleneck, cross_heads, key_strides

_QUERY_BLOCKS = 3  # taken one after another, so that a third of the scores is held at a time


def front(weights: Weights) -> Graph:
    """Return the graph from folded stretches of samples, one every 10 ms, to those wanted of the 20 ms frames."""
    g = Graph()
    sums, differences = (g.input(name, ["n", FFT_SAMPLES // 2]) for name in ("sums", "differences"))
    mel = _log_mel(sums, differences, weights["encoder.conv1.weight"].shape[1])
    first, second = (weights.convolution(f"encoder.conv{i}") for i in (1, 2))
    x = _convolve(mel, first, lambda codes: side_by_side(codes, 3, 1))
    neighbours = g.input("wanted", ["frames"], np.int64).reshape(-1, 1) * 2 + np.arange(3)
    g.output("frames", _convolve(x, second, lambda codes: g.Gather(codes, neighbours).reshape(0, -1)))
    return g


def marks(measures: Measures | None, manifest: Manifest, merge: int) -> Graph:
    """Return the graph of what `merging` compares. With no measures, that is the frames, all alike in weight."""
    g = Graph()
    x = g.LayerNormalization(g.input("frames", ["n", manifest.width]), np.ones(manifest.width))
    if measures:
        g.output("marks", g.DynamicQuantizeMatMul(x, measures.mark_codes[merge], measures.mark_scales[merge]))
    else:
        g.output("marks", g.Pad(x, [0, 0, 0, 1]))
    return g


class _Head(NamedTuple):
    """The keys and values are int8, a frame a row."""

    queries: Tensor
    keys: Tensor
    values: Tensor
    value_scales: Tensor


def attention(weights: Weights, measures: Measures | None, manifest: Manifest, layer: int) -> Graph:
    """Return the graph in which each head takes only the keys that it needs: the near ones, or one in every few."""
    name = f"encoder.layers.{layer}.self_attn"
    strides = key_strides(measures, manifest, layer, kept_shares(manifest.n_encoder_layers)[layer])
    g = Graph()
    x = g.input("frames", ["n", manifest.width])
    log_sizes, peak = g.input("log_sizes", ["n"]), g.input("peak", [])
    near = [g.input(port, ["blocks", port], np.int64) for port in NearBlocks._fields]
    entrance = enter(weights, x, f"{name}_layer_norm", bottleneck(measures, manifest, f"{name}_layer_norm"))
    order, attended = [], []
    for stride in sorted(set(strides)):
        heads = [head for head, own in enumerate(strides) if own == stride]
        q, k, v = (weights.linear(f"{name}.{part}_proj").to_heads(heads) for part in "qkv")
        taken = entrance._replace(quantised=(_every(entrance.quantised[0], stride), *entrance.quantised[1:]))
        k_range, v_range = _ranges(measures, layer, heads)
        keys, k_scale, _ = taken.centred(k, k_range, peak)  # their mean adds the same to every score, so it drops out
        values, v_scale, v_mean = taken.centred(v, v_range, peak)
        queries = entrance.project(q, k_scale * HEAD_WIDTH**-0.5)
        parts = map(_Head, *(each.split(len(heads), -1) for each in (queries, keys, values, v_scale)))
        if stride == NEAR:
            outputs = [_attend_near(head, log_sizes, *near) for head in parts]
        else:
            outputs = [_attend_far(head, _every(log_sizes, stride), stride) for head in parts]
        attended.append(g.Concat(*outputs, axis=1) + v_mean)
        order += heads
    (update,) = project(g.Concat(*attended, axis=1), weights.linear(f"{name}.out_proj").from_heads(order))
    g.output("updated", x + update)
    return g


def feed_forward(weights: Weights, measures: Measures | None, manifest: Manifest, layer: int) -> Graph:
    name = f"encoder.layers.{layer}"
    g = Graph()
    x = g.input("frames", ["n", manifest.width])
    norm = f"{name}.final_layer_norm"
    hidden = enter(weights, x, norm, bottleneck(measures, manifest, norm)).project(weights.linear(f"{name}.fc1"))
    g.output("updated", x + project_activated(hidden, weights.linear(f"{name}.fc2")))
    return g


def memory(weights: Weights, measures: Measures | None, manifest: Manifest) -> Graph:
    """Return the graph of the int8 keys and values that the decoder attends to, with what undoes their centring."""
    g = Graph()
    entrance = enter(weights, g.input("frames", ["n", manifest.width]), "encoder.layer_norm", None)
    peak = g.input("peak", [])
    for i in range(manifest.n_decoder_layers):
        name, heads = f"decoder.layers.{i}.encoder_attn", cross_heads(measures, manifest, i)
        (k, k_scale, _), (v, v_scale, v_mean) = (
            entrance.centred(weights.linear(f"{name}.{p}_proj").to_heads(heads), extremes, peak)
            for p, extremes in zip("kv", _ranges(measures, manifest.n_encoder_layers + i, heads), strict=True)
        )
        by_head = (len(heads), 1, HEAD_WIDTH)
        keys = k.transpose(1, 0).reshape(len(heads), HEAD_WIDTH, -1)
        # The decoder's queries are stored around 128; this is what that offset adds to each score.
        offsets = g.MatMulInteger(np.full(by_head, 128, np.uint8), keys)
        g.output(f"keys{i}", keys, np.int8)
        g.output(f"key_offsets{i}", offsets, np.int32)
        g.output(f"key_scales{i}", (k_scale * HEAD_WIDTH**-0.5).reshape(*by_head))
        g.output(f"values{i}", v.reshape(-1, len(heads), HEAD_WIDTH).transpose(1, 0, 2), np.int8)
        g.output(f"value_scales{i}", v_scale.reshape(*by_head))
        g.output(f"value_means{i}", g.Reshape(v_mean, by_head))
    return g


def _ranges(measures: Measures | None, layer: int, heads: list[int]) -> list[Floats | None]:
    """Return the least and greatest of the heads' keys, and of their values."""
    return list(measures.ranges[layer][..., channels_of(heads)]) if measures else [None, None]


def _log_mel(sums: Tensor, differences: Tensor, n_mels: int) -> Tensor:
    g = sums.graph
    fourier = np.fft.rfft(np.diag(hann(FFT_SAMPLES)))[1 : FFT_SAMPLES // 2 + 1]
    fourier[-1] /= 2  # the middle sample is added to itself
    real, imaginary = g.MatMul(sums, fourier.real), g.MatMul(differences, fourier.imag)
    power = g.MatMul(real * real + imaginary * imaginary, mel_filters(n_mels, FFT_SAMPLES, 0, SAMPLE_RATE / 2))
    bels = g.Log(g.Max(power, 1e-10)) * (1 / np.log(10))
    # Whisper's own range and scale.
    return (g.Max(bels, g.ReduceMax(bels) - 8.0) + 4.0) * 0.25


def _convolve(x: Tensor, kernel: Linear, stack: Callable[[Tensor], Tensor]) -> Tensor:
    """Convolve, then apply GELU. `stack` sets three rows side by side, once they are bytes and cheap to copy."""
    codes, scale, zero = quantise(x)
    return x.graph.Gelu(apply((stack(x.graph.Pad(codes, [1, 0, 1, 0], zero)), scale, zero), kernel))


def _every(rows: Tensor, stride: int) -> Tensor:
    return rows.graph.Slice(rows, [0], [WINDOW_FRAMES], [0], [stride]) if stride > 1 else rows


def _attend_far(head: _Head, log_sizes: Tensor, stride: int) -> Tensor:
    """Attend with each frame's log size added to its score, so a merged one draws the share of all it replaced."""
    g, keys = log_sizes.graph, head.keys.transpose(1, 0)
    blocks = []
    for queries in head.queries.split(ceil(_QUERY_BLOCKS / stride), 0):
        codes, step = _quantised_softmax(g.DynamicQuantizeMatMul(queries, keys, 1.0, None, log_sizes))
        blocks.append(g.MatMulIntegerToFloat(codes, head.values, 1.0, head.value_scales) * step)
    return g.Concat(*blocks, axis=0)


def _attend_near(head: _Head, log_sizes: Tensor, query_frames: Tensor, key_frames: Tensor) -> Tensor:
    g = log_sizes.graph
    keys, values = g.Gather(head.keys, key_frames).transpose(0, 2, 1), g.Gather(head.values, key_frames)
    scores = g.DynamicQuantizeMatMul(g.Gather(head.queries, query_frames), keys, 1.0)
    scores = scores + g.Gather(log_sizes, g.Unsqueeze(key_frames, [1]))
    by_query = g.Concat([-1], g.Shape(scores, start=2), axis=0)
    codes, step = _quantised_softmax(g.Reshape(scores, by_query))
    scales = g.Expand(head.value_scales, g.Concat(g.Shape(scores, end=1), [1, HEAD_WIDTH], axis=0))
    attended = g.MatMulIntegerToFloat(g.Reshape(codes, g.Shape(scores)), values, 1.0, scales)
    return g.Slice(attended.reshape(-1, HEAD_WIDTH) * step, [0], g.Shape(log_sizes))


def _quantised_softmax(scores: Tensor) -> tuple[Tensor, Tensor]:
    """Return each row's shares as uint8, and a column of their steps."""
    g = scores.graph
    shares = g.Softmax(scores)
    step = g.ReduceMax(shares, [1], keepdims=0) / 255.0
    return g.QuantizeLinear(shares, step, axis=0), step.reshape(-1, 1)
