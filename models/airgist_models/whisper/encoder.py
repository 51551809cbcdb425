"""Builds the encoder as a chain of small graphs, so that frames can be merged between them.

Each takes one window. A frame's *size* is the number of original 20 ms frames that it stands for.
"""

from collections.abc import Callable

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.spectrum import hann, mel_filters
from airgist.recognition.whisper.manifest import FFT_SAMPLES, Manifest
from airgist_models.graph import Graph, Tensor
from airgist_models.layers import (
    HEAD_WIDTH,
    Linear,
    Weights,
    apply,
    centre,
    project,
    project_activated,
    quantise,
    side_by_side,
)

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


def attention(weights: Weights, manifest: Manifest, layer: int) -> Graph:
    name, n_heads = f"encoder.layers.{layer}.self_attn", manifest.n_heads
    g = Graph()
    x = g.input("frames", ["n", manifest.width])
    log_sizes, peak = g.input("log_sizes", ["n"]), g.input("peak", [])
    q, k, v = project(weights.normalise(x, f"{name}_layer_norm"), *(weights.linear(f"{name}.{p}_proj") for p in "qkv"))
    k, k_scale, _ = centre(k, peak)  # the keys' mean adds the same to every score, so it drops out
    v, v_scale, v_mean = centre(v, peak)
    q = q * (k_scale * HEAD_WIDTH**-0.5)
    heads = [
        g.Concat(*(_attend(queries, keys, values, log_sizes) for queries in q_head.split(_QUERY_BLOCKS, 0)), axis=0)
        for q_head, keys, values in zip(
            q.split(n_heads, 1), k.transpose(1, 0).split(n_heads, 0), v.split(n_heads, 1), strict=True
        )
    ]
    (update,) = project(g.Concat(*heads, axis=1) * v_scale + v_mean, weights.linear(f"{name}.out_proj"))
    g.output("updated", x + update)
    return g


def feed_forward(weights: Weights, manifest: Manifest, layer: int) -> Graph:
    name = f"encoder.layers.{layer}"
    g = Graph()
    x = g.input("frames", ["n", manifest.width])
    (hidden,) = project(weights.normalise(x, f"{name}.final_layer_norm"), weights.linear(f"{name}.fc1"))
    g.output("updated", x + project_activated(hidden, weights.linear(f"{name}.fc2")))
    return g


def memory(weights: Weights, manifest: Manifest) -> Graph:
    """Return the graph of the int8 keys and values that the decoder attends to, with what undoes their centring."""
    g = Graph()
    x = weights.normalise(g.input("frames", ["n", manifest.width]), "encoder.layer_norm")
    peak = g.input("peak", [])
    layers = range(manifest.n_decoder_layers)
    projected = project(x, *(weights.linear(f"decoder.layers.{i}.encoder_attn.{p}_proj") for i in layers for p in "kv"))
    for i in layers:
        k, k_scale, _ = centre(projected[2 * i], peak)
        v, v_scale, v_mean = centre(projected[2 * i + 1], peak)
        by_head = (manifest.n_heads, 1, HEAD_WIDTH)
        keys = k.transpose(1, 0).reshape(manifest.n_heads, HEAD_WIDTH, -1)
        # The decoder's queries are stored around 128; this is what that offset adds to each score.
        offsets = g.MatMulInteger(np.full(by_head, 128, np.uint8), keys)
        g.output(f"keys{i}", keys, np.int8)
        g.output(f"key_offsets{i}", offsets, np.int32)
        g.output(f"key_scales{i}", (k_scale * HEAD_WIDTH**-0.5).reshape(*by_head))
        g.output(f"values{i}", v.reshape(-1, manifest.n_heads, HEAD_WIDTH).transpose(1, 0, 2), np.int8)
        g.output(f"value_scales{i}", v_scale.reshape(*by_head))
        g.output(f"value_means{i}", v_mean.reshape(*by_head))
    return g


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


def _attend(queries: Tensor, keys: Tensor, values: Tensor, log_sizes: Tensor) -> Tensor:
    """Attend with each frame's log size added to its score, so a merged one draws the share of all it replaced."""
    g = queries.graph
    shares = g.Softmax(g.DynamicQuantizeMatMul(queries, keys, 1.0, None, log_sizes))
    step = g.ReduceMax(shares, [1], keepdims=0) / 255.0
    return g.MatMulIntegerToFloat(g.QuantizeLinear(shares, step, axis=0), values, 1.0, 1.0) * step.reshape(-1, 1)
