"""Opens the files of a built model, naming any that is missing or damaged."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from airgist.audio import Floats
from airgist.recognition.runtime import Session, open_session, saturates
from airgist.recognition.whisper.manifest import Manifest, damaged


class ModelFolder:
    def __init__(self, path: Path, n_threads: int) -> None:
        self.manifest = Manifest.load(path)
        self._path = path
        self._n_threads = n_threads
        for name, n_bytes in self.manifest.file_sizes.items():
            if not (path / name).is_file() or (path / name).stat().st_size != n_bytes:
                raise damaged(path / name)
        with self._reading("tokens.txt") as file:
            self._tokens = file.read_bytes().split(b"\n")
        with self._reading("probe.onnx") as file:
            self.saturating = saturates(open_session(file, 1))

    def session(self, name: str) -> Session:
        with self._reading(f"{name}.onnx") as file:
            return open_session(file, self._n_threads, self.saturating)

    def array(self, name: str) -> Floats:
        with self._reading(f"{name}.npy") as file:
            return np.asarray(np.load(file), np.float32)

    def spelling(self, token: int) -> bytes:
        return bytes.fromhex(self._tokens[token].decode())

    def embeddings(self, tokens: list[int]) -> Floats:
        """Read row by row: a mapping of the table would soon be resident in full."""
        n_bytes = 2 * self.manifest.width
        rows = bytearray()
        with open(self._path / "embeddings.f16", "rb", buffering=0) as table:
            for token in tokens:
                table.seek(token * n_bytes)
                rows += table.read(n_bytes)
        return np.frombuffer(rows, "<f2").reshape(len(tokens), -1).astype(np.float32)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self._path / name
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise damaged(self._path / name) from error
