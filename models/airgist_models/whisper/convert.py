"""Writes a model folder from a Whisper checkpoint in the Hugging Face layout."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from airgist.errors import AirgistError
from airgist.recognition.whisper.manifest import Manifest
from airgist_models.graph import Graph
from airgist_models.whisper import decoder, encoder
from airgist_models.whisper.layers import Weights

CHECKPOINT_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def convert(checkpoint: Path, folder: Path, name: str, on_progress: Callable[[int, int], None]) -> None:
    """`on_progress` gets the number of graphs written, and their total."""
    for file in CHECKPOINT_FILES:
        if not (checkpoint / file).is_file():
            raise AirgistError(f"{checkpoint / file} is missing. A checkpoint has {', '.join(CHECKPOINT_FILES)}.")
    config, generation, tokenizer = (_read_json(checkpoint / file) for file in CHECKPOINT_FILES[:3])
    try:
        manifest = _describe(name, config, generation, tokenizer)
        with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
            _write_graphs(Weights(tensors), manifest, folder, on_progress)
    except KeyError as error:
        raise AirgistError(f"{checkpoint} is not a Whisper checkpoint: its settings lack {error}.") from error
    except SafetensorError as error:
        raise AirgistError(f"{checkpoint / 'model.safetensors'} is damaged ({error}). Fetch it again.") from error
    (folder / "tokens.txt").write_bytes(_token_table(tokenizer["model"]["vocab"], manifest.end_token).encode())
    replace(manifest, file_sizes={file.name: file.stat().st_size for file in folder.iterdir()}).save(folder)


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise AirgistError(f"{path} is damaged ({error}). Fetch it again.") from error


def _describe(name: str, config: Any, generation: Any, tokenizer: Any) -> Manifest:
    if generation["is_multilingual"]:
        raise AirgistError(f"{name} is a multilingual Whisper. Use an English one, whose name ends in .en.")
    return Manifest(
        name=name,
        width=config["d_model"],
        n_heads=config["encoder_attention_heads"],
        n_encoder_layers=config["encoder_layers"],
        n_decoder_layers=config["decoder_layers"],
        alignment_heads=generation["alignment_heads"],
        prompt=[generation["decoder_start_token_id"], generation["no_timestamps_token_id"]],
        end_token=generation["eos_token_id"],
        no_speech_token={t["content"]: t["id"] for t in tokenizer["added_tokens"]}["<|nocaptions|>"],
        suppressed_tokens=[t for t in generation["suppress_tokens"] if t < generation["eos_token_id"]],
    )


def _write_graphs(weights: Weights, manifest: Manifest, folder: Path, on_progress: Callable[[int, int], None]) -> None:
    graphs: dict[str, Callable[[], Graph]] = {
        "probe": _saturation_probe,
        "front": partial(encoder.front, weights),
    }
    for layer in range(manifest.n_encoder_layers):
        graphs[f"attention{layer}"] = partial(encoder.attention, weights, manifest, layer)
        graphs[f"feed_forward{layer}"] = partial(encoder.feed_forward, weights, manifest, layer)
    graphs["memory"] = partial(encoder.memory, weights, manifest)
    graphs["step"] = partial(decoder.step, weights, manifest)
    for done, (graph_name, make) in enumerate(graphs.items(), 1):
        make().save(folder / f"{graph_name}.onnx")
        on_progress(done, len(graphs))
    np.save(folder / "frame_positions.npy", weights["encoder.embed_positions.weight"])
    np.save(folder / "token_positions.npy", weights["decoder.embed_positions.weight"])
    weights["decoder.embed_tokens.weight"].astype("<f2").tofile(folder / "embeddings.f16")


def _saturation_probe() -> Graph:
    """See `airgist.recognition.runtime.saturates`."""
    g = Graph()
    product = g.MatMulInteger(g.input("a", ["m", "k"], np.uint8), g.input("b", ["k", "n"], np.int8))
    g.output("product", product, np.int32)
    return g


def _token_table(vocabulary: dict[str, int], n_tokens: int) -> str:
    """Each text token's bytes in hex, a token a line. A token can be part of a character."""
    # The tokenizer spells printable bytes as themselves, and numbers the others from U+0100.
    printable = [b for b in range(256) if chr(b).isprintable() and b != ord(" ")]
    others = [b for b in range(256) if b not in printable]
    byte_of = {chr(b): b for b in printable} | {chr(256 + i): b for i, b in enumerate(others)}
    spellings = sorted(vocabulary, key=vocabulary.__getitem__)[:n_tokens]
    return "\n".join(bytes(byte_of[c] for c in spelling).hex() for spelling in spellings)
