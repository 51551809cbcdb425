"""Writes a model folder from a Whisper checkpoint in the Hugging Face layout."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypedDict

import numpy as np

from airgist.recognition.whisper.manifest import Manifest
from airgist_models.checkpoint import open_weights, read_settings
from airgist_models.graph import Graph
from airgist_models.layers import Weights
from airgist_models.whisper import decoder, encoder

CHECKPOINT_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


class _Config(TypedDict):
    d_model: int
    encoder_attention_heads: int
    encoder_layers: int
    decoder_layers: int


class _Generation(TypedDict):
    is_multilingual: bool
    lang_to_id: dict[str, int]  # only where it is multilingual
    alignment_heads: list[list[int]]
    decoder_start_token_id: int
    no_timestamps_token_id: int
    eos_token_id: int
    suppress_tokens: list[int]


class _AddedToken(TypedDict):
    id: int
    content: str


def convert(checkpoint: Path, folder: Path, name: str, on_progress: Callable[[int, int], None]) -> None:
    """Write the folder. `on_progress` gets the number of graphs written, and their total."""
    config, generation, tokenizer = read_settings(checkpoint, CHECKPOINT_FILES)
    with open_weights(checkpoint) as weights:
        manifest = _describe(name, config, generation, tokenizer["added_tokens"])
        _write_graphs(weights, manifest, folder, on_progress)
    (folder / "tokens.txt").write_bytes(_token_table(tokenizer["model"]["vocab"], manifest.end_token).encode())
    replace(manifest, file_sizes={file.name: file.stat().st_size for file in folder.iterdir()}).save(folder)


def _describe(name: str, config: _Config, generation: _Generation, added_tokens: list[_AddedToken]) -> Manifest:
    special = {token["content"].strip("<|>"): token["id"] for token in added_tokens}
    languages = generation["lang_to_id"] if generation["is_multilingual"] else {}
    task = [special["en"], special["transcribe"]] if languages else []
    return Manifest(
        name=name,
        width=config["d_model"],
        n_heads=config["encoder_attention_heads"],
        n_encoder_layers=config["encoder_layers"],
        n_decoder_layers=config["decoder_layers"],
        alignment_heads=generation["alignment_heads"],
        prompt=[generation["decoder_start_token_id"], *task, generation["no_timestamps_token_id"]],
        languages={code.strip("<|>"): token for code, token in languages.items()},
        context_token=special["startofprev"],
        end_token=generation["eos_token_id"],
        no_speech_token=special.get("nospeech") or special["nocaptions"],
        suppressed_tokens=[t for t in generation["suppress_tokens"] if t < generation["eos_token_id"]],
    )


def _write_graphs(weights: Weights, manifest: Manifest, folder: Path, on_progress: Callable[[int, int], None]) -> None:
    graphs: dict[str, Callable[[], Graph]] = {"front": partial(encoder.front, weights)}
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


def _token_table(vocabulary: dict[str, int], n_tokens: int) -> str:
    """Return each text token's bytes in hex, a token a line. A token can be part of a character."""
    # The tokenizer spells printable bytes as themselves, and numbers the others from U+0100.
    printable = [b for b in range(256) if chr(b).isprintable() and b != ord(" ")]
    others = [b for b in range(256) if b not in printable]
    byte_of = {chr(b): b for b in printable} | {chr(256 + i): b for i, b in enumerate(others)}
    spellings = sorted(vocabulary, key=vocabulary.__getitem__)[:n_tokens]
    return "\n".join(bytes(byte_of[c] for c in spelling).hex() for spelling in spellings)
