"""Writes the reader's int8 folder from the checkpoint of all-MiniLM-L6-v2."""

import shutil
from collections.abc import Callable
from pathlib import Path

from airgist.analysis.reader.encoder import MOST_TOKENS, N_LAYERS, N_TOKENS, WIDTH
from airgist.errors import AirgistError
from airgist_models.checkpoint import open_weights, read_settings
from airgist_models.graph import Graph, Tensor
from airgist_models.layers import Weights, attend, project, project_activated

CHECKPOINT_FILES = ("config.json", "vocab.txt", "model.safetensors")
N_HEADS = 12
_SETTINGS = {"model_type": "bert", "hidden_size": WIDTH, "num_hidden_layers": N_LAYERS, "vocab_size": N_TOKENS}
_EPSILON = 1e-12  # of BERT's layer normalisation


def convert(checkpoint: Path, folder: Path, _: str, on_progress: Callable[[int, int], None]) -> None:
    config = read_settings(checkpoint, CHECKPOINT_FILES[:1])[0]
    if any(config.get(name) != value for name, value in _SETTINGS.items()):
        raise AirgistError(f"{checkpoint} is not all-MiniLM-L6-v2, on whose vectors the reader was trained.")
    read_settings(checkpoint, CHECKPOINT_FILES)
    if len((checkpoint / "vocab.txt").read_bytes().splitlines()) != N_TOKENS:
        raise AirgistError(f"{checkpoint / 'vocab.txt'} is damaged. Fetch it again.")
    shutil.copyfile(checkpoint / "vocab.txt", folder / "vocab.txt")
    with open_weights(checkpoint, prefix="") as weights:
        weights["embeddings.word_embeddings.weight"].astype("<f2").tofile(folder / "embeddings.f16")
        _front(weights).save(folder / "front.onnx")
        for layer in range(N_LAYERS):
            _layer(weights, f"encoder.layer.{layer}").save(folder / f"layer{layer}.onnx")
            on_progress(layer + 1, N_LAYERS)


def _front(weights: Weights) -> Graph:
    """Return the graph that adds each token's position to its embedding."""
    g = Graph()
    x = g.input("states", ["n", WIDTH])
    positions = weights["embeddings.position_embeddings.weight"][: MOST_TOKENS + 2]
    positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    x = x + g.Slice(positions, [0], g.Shape(x, end=1))
    g.output("next", _normalise(weights, x, "embeddings"))
    return g


def _layer(weights: Weights, name: str) -> Graph:
    g = Graph()
    x = g.input("states", ["n", WIDTH])
    q, k, v = project(x, *(weights.linear(f"{name}.attention.self.{part}") for part in ("query", "key", "value")))
    (update,) = project(attend(q, k, v, N_HEADS, WIDTH), weights.linear(f"{name}.attention.output.dense"))
    x = _normalise(weights, x + update, f"{name}.attention.output")
    (hidden,) = project(x, weights.linear(f"{name}.intermediate.dense"))
    update = project_activated(hidden, weights.linear(f"{name}.output.dense"))
    g.output("next", _normalise(weights, x + update, f"{name}.output"))
    return g


def _normalise(weights: Weights, x: Tensor, name: str) -> Tensor:
    return weights.normalise(x, f"{name}.LayerNorm", _EPSILON)
