"""Opens the files of a built model, naming any that is missing or damaged."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Array, Floats
from airgist.errors import AirgistError
from airgist.recognition.embeddings import read_embeddings, read_rows
from airgist.recognition.engine import naming_damage
from airgist.recognition.runtime import Session, is_saturating, open_session
from airgist.recognition.whisper.manifest import GROUP_TOKENS, Manifest
from airgist.recognition.whisper.vocabulary import Vocabulary


class ModelFolder:
    def __init__(self, path: Path) -> None:
        with naming_damage(path / "model.json"):
            manifest = Manifest.load(path)
        if not manifest:
            raise AirgistError(f"{path / 'model.json'} is another release's. Build it again with `airgist models`.")
        self.manifest, self._path, self.saturating = manifest, path, is_saturating()
        self._embeddings, self._groups = path / "embeddings.f16", path / "groups.i8"
        for name, n_bytes in manifest.file_sizes.items():
            with naming_damage(path / name) as file:
                if file.stat().st_size != n_bytes:
                    raise EOFError
        with naming_damage(self._path / "tokens.txt") as file:
            self.vocabulary = Vocabulary(file.read_bytes(), self.manifest)

    def session(self, name: str, n_threads: int = 1) -> Session:
        with naming_damage(self._path / f"{name}.onnx") as file:
            return open_session(file, n_threads, self.saturating)

    def array(self, name: str) -> Array:
        with naming_damage(self._path / f"{name}.npy") as file:
            return np.load(file)

    def groups(self, numbers: list[int]) -> NDArray[np.int8]:
        """Return the weights of the rare tokens as groups × tokens × width."""
        width = self.manifest.width
        codes = np.frombuffer(read_rows(self._groups, numbers, GROUP_TOKENS * width), np.int8)
        return codes.reshape(-1, GROUP_TOKENS, width)

    def embeddings(self, tokens: list[int]) -> Floats:
        return read_embeddings(self._embeddings, tokens, self.manifest.width)
