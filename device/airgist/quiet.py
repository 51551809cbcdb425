"""Silences C libraries that print, whatever their options say."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def silenced(descriptor: int) -> Iterator[None]:
    with open(os.dup(descriptor), "wb") as saved, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)
        try:
            yield
        finally:
            os.dup2(saved.fileno(), descriptor)
