"""The audio of any span of a run."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from airgist.audio import Floats
from airgist.audio.files import AudioFile
from airgist.card.capture import SEGMENT_SAMPLES
from airgist.card.layout import Place
from airgist.errors import AirgistError
from airgist_host.library.library import Library


def files_of(library: Library, run: str, start: int, end: int) -> list[Path]:
    """The segments that the library still has. None crosses a multiple of their length."""
    slots = range(start // SEGMENT_SAMPLES * SEGMENT_SAMPLES, end, SEGMENT_SAMPLES)
    folders = dict.fromkeys(library.card.reel_at(Place(run, slot)).path for slot in slots)
    return [path for folder in folders for path in sorted(folder.glob("*.opus")) if slots.start <= int(path.stem) < end]


def samples_of(files: list[Path], start: int, end: int) -> Floats:
    """Silence where there is no audio."""
    samples = np.zeros(end - start, np.float32)
    for path in files:
        at = int(path.stem)
        if start - SEGMENT_SAMPLES < at < end:
            part = _decoded(path)[max(0, start - at) : min(end - at, SEGMENT_SAMPLES - at % SEGMENT_SAMPLES)]
            samples[max(0, at - start) : max(0, at - start) + len(part)] = part
    return samples


def clip(library: Library, run: str, start: int, end: int) -> Iterator[Floats]:
    """In blocks, so that a long one takes no more memory than a short."""
    if not (files := files_of(library, run, start, end)):
        raise AirgistError("that audio has expired, or has not been pulled.")
    return (samples_of(files, at, min(end, at + SEGMENT_SAMPLES)) for at in range(start, end, SEGMENT_SAMPLES))


@lru_cache(maxsize=16)
def _decoded(path: Path) -> Floats:
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks()))
