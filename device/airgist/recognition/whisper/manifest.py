"""What the builder and the engine agree on: Whisper's fixed sizes, and a model folder's `model.json`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from airgist.errors import AirgistError

FFT_SAMPLES = 400
MEL_HOP_SAMPLES = 160
FRAME_SAMPLES = 320  # one encoder frame, before merging
WINDOW_FRAMES = 1500

GRAPHS_VERSION = 1  # raised when the graphs' inputs or outputs change, so that old folders are rebuilt


@dataclass(frozen=True)
class Manifest:
    name: str
    width: int
    n_heads: int
    n_encoder_layers: int
    n_decoder_layers: int
    alignment_heads: list[list[int]]  # layer and head of those that follow the speech
    prompt: list[int]
    end_token: int  # text tokens come before it, special ones after
    no_speech_token: int
    suppressed_tokens: list[int]  # brackets, notes and other marks that are not speech
    file_sizes: dict[str, int] = field(default_factory=dict)  # in bytes, to find a file cut short
    version: int = GRAPHS_VERSION

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / "model.json"
        try:
            manifest = cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise damaged(path) from error
        if manifest.version != GRAPHS_VERSION:
            raise AirgistError(f"{folder} was built by another release. Build it again with `airgist models`.")
        return manifest


def damaged(path: Path) -> AirgistError:
    return AirgistError(f"{path} is missing or damaged. Build the model again with `airgist models --rebuild`.")
