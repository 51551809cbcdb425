"""Writes an int8 folder for the `ctc` engine from a wav2vec 2.0 checkpoint of the base kind."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import numpy as np

from airgist.errors import AirgistError
from airgist_models.checkpoint import open_weights, read_settings
from airgist_models.graph import Graph, Tensor
from airgist_models.layers import Weights, attend, project, project_activated, side_by_side

CHECKPOINT_FILES = ("config.json", "vocab.json", "model.safetensors")


class Config(TypedDict):
    """The graph needs these fields of `config.json`."""

    conv_kernel: list[int]
    conv_stride: list[int]
    hidden_size: int
    num_attention_heads: int
    num_conv_pos_embedding_groups: int
    num_conv_pos_embeddings: int
    num_hidden_layers: int


def convert(checkpoint: Path, folder: Path, _: str, on_progress: Callable[[int, int], None]) -> None:
    config, _vocabulary = read_settings(checkpoint, CHECKPOINT_FILES)
    if config.get("do_stable_layer_norm") or config.get("feat_extract_norm") != "group":
        raise AirgistError(f"{checkpoint / 'config.json'} is not of wav2vec 2.0's base kind. Export it to ONNX.")
    with open_weights(checkpoint, prefix="") as weights:
        graph(weights, config).save(folder / "model.onnx")
    shutil.copyfile(checkpoint / "vocab.json", folder / "vocab.json")
    on_progress(1, 1)


def graph(weights: Weights, config: Config) -> Graph:
    g = Graph()
    x = _features(weights, config, g.input("samples", [1, "n"]))
    x = weights.normalise(x, "wav2vec2.feature_projection.layer_norm")
    (x,) = project(x, weights.linear("wav2vec2.feature_projection.projection"))
    x = weights.normalise(x + _positions(weights, config, x), "wav2vec2.encoder.layer_norm")
    for i in range(config["num_hidden_layers"]):
        name = f"wav2vec2.encoder.layers.{i}"
        x = weights.normalise(x + _attention(weights, config, f"{name}.attention", x), f"{name}.layer_norm")
        (hidden,) = project(x, weights.linear(f"{name}.feed_forward.intermediate_dense"))
        update = project_activated(hidden, weights.linear(f"{name}.feed_forward.output_dense"))
        x = weights.normalise(x + update, f"{name}.final_layer_norm")
    g.output("logits", g.Unsqueeze(g.Gemm(x, *weights.linear("lm_head")), [0]))
    return g


def _features(weights: Weights, config: Config, samples: Tensor) -> Tensor:
    g, name = samples.graph, "wav2vec2.feature_extractor.conv_layers"
    x = g.Conv(g.Unsqueeze(samples, [1]), weights[f"{name}.0.conv.weight"], strides=config["conv_stride"][:1])
    x = g.InstanceNormalization(x, weights[f"{name}.0.layer_norm.weight"], weights[f"{name}.0.layer_norm.bias"])
    x = g.Squeeze(x, [0]).transpose(1, 0)
    for i, (width, stride) in list(enumerate(zip(config["conv_kernel"], config["conv_stride"], strict=True)))[1:]:
        x = project_activated(side_by_side(x, width, stride), weights.convolution(f"{name}.{i}.conv"))
    return g.Gelu(x)


def _positions(weights: Weights, config: Config, x: Tensor) -> Tensor:
    g, name = x.graph, "wav2vec2.encoder.pos_conv_embed.conv"
    direction, half = weights[f"{name}.weight_v"], config["num_conv_pos_embeddings"] // 2
    kernel = weights[f"{name}.weight_g"] * direction / np.sqrt((direction**2).sum(axis=(0, 1), keepdims=True))
    by_channel, groups = g.Unsqueeze(x.transpose(1, 0), [0]), config["num_conv_pos_embedding_groups"]
    mixed = g.Conv(by_channel, kernel, weights[f"{name}.bias"], group=groups, pads=[half, half - 1])
    return g.Squeeze(g.Gelu(mixed), [0]).transpose(1, 0)


def _attention(weights: Weights, config: Config, name: str, x: Tensor) -> Tensor:
    q, k, v = project(x, *(weights.linear(f"{name}.{p}_proj") for p in "qkv"))
    attended = attend(q, k, v, config["num_attention_heads"], config["hidden_size"])
    return project(attended, weights.linear(f"{name}.out_proj"))[0]
