"""Opens the files of a built model, naming any that is missing or damaged."""

from pathlib import Path

import numpy as np

from airgist.audio import Floats
from airgist.errors import AirgistError
from airgist.recognition.embeddings import read_embeddings
from airgist.recognition.engine import reading
from airgist.recognition.runtime import Session, is_saturating, open_session
from airgist.recognition.whisper.manifest import Manifest
from airgist.recognition.whisper.vocabulary import Vocabulary


class ModelFolder:
    def __init__(self, path: Path) -> None:
        with reading(path / "model.json"):
            manifest = Manifest.load(path)
        if not manifest:
            raise AirgistError(f"{path / 'model.json'} is another release's. Build it again with `airgist models`.")
        self.manifest, self._path, self.saturating = manifest, path, is_saturating()
        for name, n_bytes in manifest.file_sizes.items():
            with reading(path / name) as file:
                if file.stat().st_size != n_bytes:
                    raise EOFError
        with reading(self._path / "tokens.txt") as file:
            self.vocabulary = Vocabulary(file.read_bytes(), self.manifest)

    def session(self, name: str, n_threads: int = 1) -> Session:
        with reading(self._path / f"{name}.onnx") as file:
            return open_session(file, n_threads, self.saturating)

    def array(self, name: str) -> Floats:
        with reading(self._path / f"{name}.npy") as file:
            return np.asarray(np.load(file), np.float32)

    def embeddings(self, tokens: list[int]) -> Floats:
        return read_embeddings(self._path / "embeddings.f16", tokens, self.manifest.width)
