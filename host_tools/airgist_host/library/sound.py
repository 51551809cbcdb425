"""The audio of any span of a run."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist.audio.files import AudioFile
from airgist.card.layout import SEGMENT_SAMPLES, Place
from airgist.card.logs import read_typed
from airgist.card.records import AudioRecord
from airgist.core.text.spans import SampleSpan
from airgist.errors import AirgistError
from airgist_host.library.library import Library
from airgist_host.library.spans import joined

_SEGMENT_NAMES = "[0-9]" * 14 + ".opus"


class SegmentFile(NamedTuple):
    path: Path
    start: int
    end: int
    sha256: str | None  # None if its record in the capture log is lost

    def is_intact(self) -> bool:
        """Return whether the file is as it was recorded or, where that cannot be known, whether it plays."""
        if self.sha256 is None:
            return len(_decoded(self.path)) > 0
        return hashlib.sha256(self.path.read_bytes()).hexdigest() == self.sha256


def files_of(library: Library, run: str, start: int, end: int) -> list[Path]:
    """Return the segments that the library still has. None crosses a multiple of their length."""
    slots = range(start // SEGMENT_SAMPLES * SEGMENT_SAMPLES, end, SEGMENT_SAMPLES)
    folders = dict.fromkeys(library.card.reel_at(Place(run, slot)).path for slot in slots)
    paths = (path for folder in folders for path in sorted(folder.glob(_SEGMENT_NAMES)))
    return [path for path in paths if slots.start <= int(path.stem) < end]


def segment_files(library: Library, run: str, start: int, end: int) -> list[SegmentFile]:
    """Return the library's segments that reach into a span, with what was logged of each."""
    paths = files_of(library, run, start, end)
    logs = {library.card.reel_at(Place(run, int(path.stem))).capture_log for path in paths}
    logged = {record["start"]: record for log in logs for record in read_typed(log, AudioRecord)}
    segments = []
    for path in paths:
        at = int(path.stem)
        if record := logged.get(at):
            segments.append(SegmentFile(path, at, record["end"], record["sha256"]))
        else:
            segments.append(SegmentFile(path, at, at + len(_decoded(path)), None))
    return [segment for segment in segments if segment.end > start]


def intact_spans(library: Library, run: str, start: int, end: int) -> list[SampleSpan]:
    """Return the parts of a span whose audio is there and undamaged."""
    intact = (segment for segment in segment_files(library, run, start, end) if segment.is_intact())
    return joined(SampleSpan(max(start, segment.start), min(end, segment.end)) for segment in intact)


def samples_of(files: list[Path], start: int, end: int) -> Floats:
    """Return a span's samples, with silence where there is no audio that can be decoded."""
    samples = np.zeros(end - start, np.float32)
    for path in files:
        at = int(path.stem)
        if start - SEGMENT_SAMPLES < at < end:
            part = _decoded(path)[max(0, start - at) : end - at]
            samples[max(0, at - start) : max(0, at - start) + len(part)] = part
    return samples


def clip(library: Library, run: str, start: int, end: int) -> Iterator[Floats]:
    """Return a span's samples in blocks, so that a long one takes no more memory than a short."""
    if not (files := files_of(library, run, start, end)):
        raise AirgistError("that audio has expired, or has not been pulled.")
    return (samples_of(files, at, min(end, at + SEGMENT_SAMPLES)) for at in range(start, end, SEGMENT_SAMPLES))


def _decoded(path: Path) -> Floats:
    try:
        return _decoded_version(path, path.stat().st_mtime_ns)
    except (AirgistError, FileNotFoundError):  # it is damaged, or has expired since it was listed
        return np.zeros(0, np.float32)


@lru_cache(maxsize=16)
def _decoded_version(path: Path, _modified_ns: int) -> Floats:
    """Decode a segment. Its time is part of the cache's key, since a pull may repair the file."""
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks()))[: SEGMENT_SAMPLES - int(path.stem) % SEGMENT_SAMPLES]
