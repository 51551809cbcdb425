"""Recognises a folder's kind of model, from its files and their metadata."""

from pathlib import Path
from typing import NamedTuple

from airgist.errors import AirgistError
from airgist.recognition.engine import reading

# By the argument that takes each file. The first layout whose first file is there is the folder's.
_LAYOUTS = {
    "transducer": {"joiner": "*joiner*.onnx", "encoder": "*encoder*.onnx", "decoder": "*decoder*.onnx"},
    "moonshine": {
        "preprocessor": "preprocess*.onnx",
        "encoder": "encode.*onnx",
        "uncached_decoder": "uncached_decode*.onnx",
        "cached_decoder": "cached_decode*.onnx",
    },
    "moonshine_v2": {"encoder": "encoder_model*.ort", "decoder": "decoder_model_merged*.ort"},
    "whisper": {"encoder": "*encoder*.onnx", "decoder": "*decoder*.onnx"},
    "ctc": {"model": "*.onnx"},
}
# How the metadata's `model_type` starts.
_CTC_KINDS = {
    "EncDec": "nemo_ctc",
    "zipformer2_ctc": "zipformer_ctc",
    "wenet_ctc": "wenet_ctc",
    "omnilingual": "omnilingual_asr_ctc",
    "medasr": "medasr_ctc",
}
_STREAMING = ("decode_chunk_len", "cache_last_channel_dim1")


class Layout(NamedTuple):
    kind: str  # sherpa-onnx opens it with OfflineRecognizer.from_KIND
    arguments: dict[str, str]


def recognise(folder: Path) -> Layout:
    """Return the folder's layout. Every graph is loaded, so that a damaged one is named."""
    kind = next((kind for kind, parts in _LAYOUTS.items() if any(folder.glob(next(iter(parts.values()))))), "ctc")
    files = {part: _find(folder, pattern) for part, pattern in (_LAYOUTS[kind] | {"tokens": "*tokens.txt"}).items()}
    arguments = {part: str(path) for part, path in files.items()}
    n_tokens = _count_tokens(files.pop("tokens"))
    metadata = {part: _metadata(path) for part, path in files.items()}
    main = "model" if kind == "ctc" else "encoder"
    model_type = metadata[main].get("model_type", "")
    if any(key in metadata[main] for key in _STREAMING):
        raise AirgistError(f"{files[main]} is a streaming model. Use one without 'streaming' in its name.")
    if n_tokens < max(int(some.get("vocab_size", 0)) for some in metadata.values()):
        raise AirgistError(f"{arguments['tokens']} has too few tokens for {files[main]}. Fetch the folder again.")
    if kind == "transducer":
        return Layout(kind, arguments | {"model_type": "nemo_transducer" if "EncDec" in model_type else "transducer"})
    if kind == "ctc":
        kind = next((name for start, name in _CTC_KINDS.items() if model_type.startswith(start)), "")
    if not kind or (kind == "whisper" and not model_type.startswith("whisper")):
        missing = ", or its joiner is missing" if kind == "whisper" else ""
        raise AirgistError(
            f"{files[main]} is of a kind that is not supported ({model_type or 'unnamed'}){missing}. "
            "Use a transducer, CTC, Whisper or Moonshine model."
        )
    return Layout(kind, arguments)


def _find(folder: Path, pattern: str) -> Path:
    """Return the file that fits the pattern: the int8 one, where there is a choice."""
    if not (found := sorted(folder.glob(pattern), key=lambda path: (".int8." not in path.name, path.name))):
        raise AirgistError(f"{folder / pattern} is missing. Fetch the folder again.")
    return found[0]


def _count_tokens(path: Path) -> int:
    with reading(path):
        return 1 + max(int(line.split()[-1]) for line in path.read_bytes().splitlines() if line.strip())


def _metadata(path: Path) -> dict[str, str]:
    from airgist.recognition.runtime import open_session

    with reading(path):
        return dict(open_session(path, 1).get_modelmeta().custom_metadata_map)
