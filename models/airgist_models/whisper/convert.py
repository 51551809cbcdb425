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
from airgist_models.layers import Linear, Weights
from airgist_models.whisper import decoder, encoder
from airgist_models.whisper.tuning.measures import find_measures
from airgist_models.whisper.vocabulary import write_vocabulary

CHECKPOINT_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


class _Config(TypedDict):
    d_model: int
    vocab_size: int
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
        spellings = _spellings(tokenizer["model"]["vocab"], manifest.end_token)
        scoring = write_vocabulary(weights["decoder.embed_tokens.weight"], spellings, manifest, folder)
        _write_graphs(weights, manifest, scoring, folder, on_progress)
    replace(manifest, file_sizes={file.name: file.stat().st_size for file in folder.iterdir()}).save(folder)


def _describe(name: str, config: _Config, generation: _Generation, added_tokens: list[_AddedToken]) -> Manifest:
    special = {token["content"].strip("<|>"): token["id"] for token in added_tokens}
    languages = generation["lang_to_id"] if generation["is_multilingual"] else {}
    task = [special["en"], special["transcribe"]] if languages else []
    return Manifest(
        name=name,
        width=config["d_model"],
        n_tokens=config["vocab_size"],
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


def _write_graphs(
    weights: Weights, manifest: Manifest, scoring: Linear, folder: Path, on_progress: Callable[[int, int], None]
) -> None:
    measures = find_measures(weights)
    graphs: dict[str, Callable[[], Graph]] = {"front": partial(encoder.front, weights)}
    for layer in range(manifest.n_encoder_layers):
        graphs[f"attention{layer}"] = partial(encoder.attention, weights, measures, manifest, layer)
        graphs[f"feed_forward{layer}"] = partial(encoder.feed_forward, weights, measures, manifest, layer)
    for merge in range(manifest.n_encoder_layers + 1):
        graphs[f"marks{merge}"] = partial(encoder.marks, measures, manifest, merge)
    graphs["memory"] = partial(encoder.memory, weights, measures, manifest)
    graphs["step"] = partial(decoder.step, weights, measures, manifest, scoring, turned=False)
    graphs["turned_step"] = partial(decoder.step, weights, measures, manifest, scoring, turned=True)
    step_places: dict[bytes, int] = {}
    for done, (graph_name, make) in enumerate(graphs.items(), 1):
        if graph_name.endswith("step"):
            make().save_sharing(folder / f"{graph_name}.onnx", folder / "step.weights", step_places)
        else:
            make().save(folder / f"{graph_name}.onnx")
        on_progress(done, len(graphs))
    np.save(folder / "frame_positions.npy", weights["encoder.embed_positions.weight"])
    np.save(folder / "token_positions.npy", weights["decoder.embed_positions.weight"])


def _spellings(vocabulary: dict[str, int], n_tokens: int) -> list[bytes]:
    """Return each text token's bytes. A token can be part of a character."""
    # The tokenizer spells printable bytes as themselves, and numbers the others from U+0100.
    printable = [b for b in range(256) if chr(b).isprintable() and b != ord(" ")]
    others = [b for b in range(256) if b not in printable]
    byte_of = {chr(b): b for b in printable} | {chr(256 + i): b for i, b in enumerate(others)}
    spellings = sorted(vocabulary, key=vocabulary.__getitem__)[:n_tokens]
    return [bytes(byte_of[c] for c in spelling) for spelling in spellings]
