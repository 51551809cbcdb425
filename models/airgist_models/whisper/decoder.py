"""Builds one decoding step for a batch of windows, from a token's embedding to the next token's posteriors.

Every row is quantised by itself, so a window's words do not depend on its neighbours in the batch.
"""

import numpy as np
from onnx import TensorProto

from airgist.recognition.whisper.manifest import Manifest
from airgist_models.graph import Graph, Tensor
from airgist_models.layers import HEAD_WIDTH, Linear, Weights

_ZERO_CODE = np.uint8(128)


def step(weights: Weights, manifest: Manifest) -> Graph:
    g = Graph()
    x = g.input("embeddings", ["rows", manifest.width])
    lengths = g.input("positions", ["rows"], np.int32), g.input("longest", [], np.int32)
    log_sizes = g.input("log_sizes", ["rows", 1, 1, "frames"])

    alignment = []
    for i in range(manifest.n_decoder_layers):
        name = f"decoder.layers.{i}"
        x = x + _self_attention(weights, manifest, i, x, lengths)
        update, shares = _cross_attention(weights, manifest, i, x, log_sizes)
        x = x + update
        if heads := [head for layer, head in manifest.alignment_heads if layer == i]:
            alignment.append(g.Gather(shares, heads, axis=1))
        hidden = _project(weights.normalise(x, f"{name}.final_layer_norm"), weights.linear(f"{name}.fc1"))
        x = x + _project(g.Gelu(hidden), weights.linear(f"{name}.fc2"))

    embeddings = weights["decoder.embed_tokens.weight"]
    vocabulary = Linear(embeddings.T, np.zeros(len(embeddings), np.float32))
    posteriors = g.Softmax(_project(weights.normalise(x, "decoder.layer_norm"), vocabulary))
    g.output("posteriors", posteriors, shape=["rows", len(embeddings)])
    attention = g.Squeeze(g.Concat(*alignment, axis=1), [2])
    g.output("alignment", attention, shape=["rows", len(manifest.alignment_heads), "frames"])
    return g


def _self_attention(
    weights: Weights, manifest: Manifest, layer: int, x: Tensor, lengths: tuple[Tensor, Tensor]
) -> Tensor:
    g, name, n_heads = x.graph, f"decoder.layers.{layer}.self_attn", manifest.n_heads
    parts = [weights.linear(f"{name}.{p}_proj") for p in "qkv"]
    packed = Linear(np.hstack([p.weight for p in parts]), np.hstack([p.bias for p in parts]))
    qkv = _project(weights.normalise(x, f"{name}_layer_norm"), packed).reshape(0, 1, -1)
    past = [g.input(f"past_{p}{layer}", ["rows", n_heads, "tokens", HEAD_WIDTH]) for p in "kv"]
    attended, *present = g.node(
        "GroupQueryAttention", [qkv, None, None, *past, *lengths], 3, num_heads=n_heads, kv_num_heads=n_heads
    )
    for p, tensor in zip("kv", present, strict=True):
        g.output(f"present_{p}{layer}", tensor)
    return _project(attended.reshape(0, -1), weights.linear(f"{name}.out_proj"))


def _cross_attention(
    weights: Weights, manifest: Manifest, layer: int, x: Tensor, log_sizes: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the update, and each head's attention over the frames.

    MatMulInteger is given no zero points: only then does onnxruntime use its matrix-vector kernel,
    which reads keys and values where they lie instead of repacking them at every step.
    """
    g, name, n_heads = x.graph, f"decoder.layers.{layer}.encoder_attn", manifest.n_heads
    keys = g.input(f"keys{layer}", ["rows", n_heads, HEAD_WIDTH, "frames"], np.int8)
    key_offsets = g.input(f"key_offsets{layer}", ["rows", n_heads, 1, "frames"], np.int32)
    values = g.input(f"values{layer}", ["rows", n_heads, "frames", HEAD_WIDTH], np.int8)
    key_scales, value_scales, value_means = (
        g.input(f"{part}{layer}", ["rows", n_heads, 1, HEAD_WIDTH])
        for part in ("key_scales", "value_scales", "value_means")
    )

    query = _project(weights.normalise(x, f"{name}_layer_norm"), weights.linear(f"{name}.q_proj"))
    codes, query_step = _quantise_rows(query.reshape(0, n_heads, 1, HEAD_WIDTH) * key_scales)
    scores = _to_float(g.MatMulInteger(codes, keys) - key_offsets) * query_step
    shares = g.Softmax(scores + log_sizes)
    share_step = g.ReduceMax(shares, [-1]) / 255.0
    codes = g.QuantizeLinear(shares * g.Reciprocal(share_step), 1.0)
    attended = _to_float(g.MatMulInteger(codes, values)) * share_step * value_scales + value_means
    return _project(attended.reshape(0, -1), weights.linear(f"{name}.out_proj")), shares


def _project(x: Tensor, layer: Linear) -> Tensor:
    codes, x_step = _quantise_rows(x)
    weight, scale = layer.quantised()
    product = x.graph.MatMulIntegerToFloat(codes, weight, 1.0, scale, _ZERO_CODE) * x_step
    return product + layer.bias if layer.bias.any() else product


def _quantise_rows(x: Tensor) -> tuple[Tensor, Tensor]:
    """Return uint8 codes around 128, and each row's step."""
    g = x.graph
    row_step = g.ReduceMax(g.Abs(x), [-1]) * (1 / 127)
    return g.QuantizeLinear(x / row_step, 1.0, _ZERO_CODE), row_step


def _to_float(x: Tensor) -> Tensor:
    return x.graph.Cast(x, to=TensorProto.FLOAT)
