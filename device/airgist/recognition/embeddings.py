"""Reads a model's table of token embeddings, which stays on disk."""

from pathlib import Path

import numpy as np

from airgist.audio import Floats


def read_embeddings(path: Path, tokens: list[int], width: int) -> Floats:
    """Read the tokens' float16 rows one by one: a mapping of the table would soon be resident in full."""
    n_bytes = 2 * width
    rows = bytearray()
    with open(path, "rb", buffering=0) as table:
        for token in tokens:
            table.seek(token * n_bytes)
            rows += table.read(n_bytes)
    return np.frombuffer(rows, "<f2").reshape(len(tokens), -1).astype(np.float32)
