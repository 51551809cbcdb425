"""What the builder and the engine agree on: Whisper's fixed sizes, and a model folder's `model.json`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

FFT_SAMPLES = 400
MEL_HOP_SAMPLES = 160
FRAME_SAMPLES = 320  # one encoder frame, before merging
WINDOW_FRAMES = 1500
GROUP_TOKENS = 4  # rare ones, that are first scored as one; see `shortlist`

GRAPHS_VERSION = 5  # raised when the graphs change, so that old folders are rebuilt


@dataclass(frozen=True)
class Manifest:
    name: str
    width: int
    n_tokens: int
    n_heads: int
    n_encoder_layers: int
    n_decoder_layers: int
    alignment_heads: list[list[int]]  # layer and head of those that follow the speech
    prompt: list[int]  # of a multilingual model, the second stands for the language
    languages: dict[str, int]  # each one's token; none if the model knows only English
    context_token: int  # opens text that came before the window
    end_token: int  # text tokens come before it, special ones after
    no_speech_token: int
    suppressed_tokens: list[int]  # brackets, notes and other marks that are not speech
    file_sizes: dict[str, int] = field(default_factory=dict)  # in bytes, to find a file cut short
    version: int = GRAPHS_VERSION

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """Read the folder's manifest. Return None if it is another release's."""
        stored = json.loads((folder / "model.json").read_bytes())
        return cls(**stored) if stored["version"] == GRAPHS_VERSION else None
