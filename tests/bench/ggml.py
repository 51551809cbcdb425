"""Writes a Whisper checkpoint as whisper.cpp's 8-bit model file."""

import struct

import numpy as np
from safetensors import safe_open

from airgist.audio.spectrum import mel_filters
from airgist.recognition.catalogue import obtain
from airgist.recognition.whisper.folder import ModelFolder
from tests.models.sherpa_layouts import checkpoint_of

_F32, _F16, _Q8, _MOSTLY_Q8 = 0, 1, 8, 2007
_RENAMED = {
    "model.": "",
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    **{f"{part[0]}_proj": part for part in ("query", "key", "value")},
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}


def export(folder, model):
    built = ModelFolder(obtain(model))
    manifest = built.manifest
    folder.mkdir(parents=True, exist_ok=True)
    with (
        safe_open(checkpoint_of(model) / "model.safetensors", "numpy") as tensors,
        open(folder / "q8.bin", "wb") as out,
    ):
        n_tokens = tensors.get_slice("model.decoder.embed_tokens.weight").get_shape()[0]
        sizes = manifest.width, manifest.n_heads, manifest.n_encoder_layers
        out.write(struct.pack("<14i", 0x67676D6C, n_tokens, 1500, *sizes, 448, *sizes, 80, _MOSTLY_Q8, 80, 201))
        out.write(mel_filters(80, 400, 0, 8000).T.tobytes() + struct.pack("<i", manifest.end_token))
        for spelling in map(built.vocabulary.spelling, range(manifest.end_token)):
            out.write(struct.pack("<i", len(spelling)) + spelling)
        for name in list(tensors.keys()):
            out.write(_packed(name, tensors.get_tensor(name).astype(np.float32)))


def _packed(name, values):
    for old, new in _RENAMED.items():
        name = name.replace(old, new)
    values = values[:, None] if "conv" in name and values.ndim == 1 else values
    kind, data = (_F16, values.astype("<f2")) if values.ndim == 3 else (_F32, values)
    if values.ndim == 2 and name.endswith("weight"):
        blocks = values.reshape(-1, 32)
        steps = np.maximum(np.abs(blocks).max(axis=1, keepdims=True), 1e-9) / 127
        kind, data = _Q8, np.hstack([steps.astype("<f2").view(np.int8), np.round(blocks / steps).astype(np.int8)])
    head = struct.pack(f"<{3 + values.ndim}i", values.ndim, len(name), kind, *values.shape[::-1])
    return head + name.encode() + data.tobytes()
