"""Keeps sentences' vectors on disk, so that training and benchmarks encode each only once."""

import hashlib
import sqlite3
from collections.abc import Sequence

import numpy as np
from platformdirs import user_cache_path

from airgist.analysis.reader.encoder import WIDTH, Encoder
from airgist.audio import Floats
from airgist.recognition.catalogue import COMPANION_VERSIONS, READER, obtain_companion

_LOCK_WAIT_S = 120  # several processes may share the cache


class CachedEncoder(Encoder):
    def __init__(self) -> None:
        super().__init__(obtain_companion(READER))
        folder = user_cache_path("airgist", appauthor=False, ensure_exists=True)
        self._store = sqlite3.connect(folder / f"vectors-v{COMPANION_VERSIONS[READER]}.sqlite", timeout=_LOCK_WAIT_S)
        self._store.execute("PRAGMA journal_mode = WAL")
        self._store.execute("PRAGMA synchronous = NORMAL")
        self._store.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")

    def encode(self, sentences: Sequence[str]) -> Floats:
        vectors = np.zeros((len(sentences), WIDTH), np.float32)
        for vector, sentence in zip(vectors, sentences, strict=True):
            digest = hashlib.blake2b(sentence.encode(), digest_size=16).digest()
            if row := self._store.execute("SELECT vector FROM vectors WHERE digest = ?", [digest]).fetchone():
                vector[:] = np.frombuffer(row[0], np.float32)
                continue
            vector[:] = super().encode([sentence])[0]
            with self._store:
                self._store.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [digest, vector.tobytes()])
        return vectors
