"""Reads a checkpoint in the Hugging Face layout, naming any file that is missing or damaged."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from airgist.errors import AirgistError
from airgist_models.layers import Weights


def read_settings(checkpoint: Path, files: tuple[str, ...]) -> list[Any]:
    """Check that the files are all there, and return what each of the JSON ones holds."""
    settings = []
    for path in (checkpoint / file for file in files):
        if not path.is_file():
            raise AirgistError(f"{path} is missing. A checkpoint has {', '.join(files)}.")
        if path.suffix != ".json":
            continue
        try:
            settings.append(dict(json.loads(path.read_bytes())))
        except (ValueError, TypeError) as error:
            raise AirgistError(f"{path} is damaged ({error}). Fetch it again.") from error
    return settings


@contextmanager
def open_weights(checkpoint: Path, prefix: str = "model.") -> Iterator[Weights]:
    try:
        with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
            yield Weights(tensors, prefix)
    except KeyError as error:
        raise AirgistError(f"{checkpoint} is not Whisper or wav2vec 2.0: its settings lack {error}.") from error
    except SafetensorError as error:
        raise AirgistError(f"{checkpoint / 'model.safetensors'} is damaged ({error}). Fetch it again.") from error
