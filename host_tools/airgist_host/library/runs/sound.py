"""Finds, checks and decodes the library's audio for any span of a run."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from airgist.analysis.spans import joined
from airgist.card.layout import SEGMENT_SAMPLES, Place, latest_end, run_of
from airgist.card.logs import read_typed
from airgist.card.queue import Audio
from airgist.card.records import AudioRecord
from airgist.core.text.spans import SampleSpan
from airgist.errors import AirgistError
from airgist_host.library.store import Store

if TYPE_CHECKING:  # a day's text needs only the files' names, and the audio libraries are slow to import
    from airgist.audio import Floats
    from airgist.card.sound import Sound

_SEGMENT_NAMES = "[0-9]" * 14 + ".opus"


class SegmentFile(NamedTuple):
    path: Path
    start: int
    end: int
    sha256: str | None  # None if its record in the capture log is lost

    def is_intact(self) -> bool:
        """Return whether the file is as it was recorded or, where that cannot be known, whether it plays."""
        if self.sha256 is None:
            return bool(_decoded(self.path))
        return hashlib.sha256(self.path.read_bytes()).hexdigest() == self.sha256


def files_of(library: Store, run: str, start: int, end: int) -> list[Path]:
    """Return the segments that the library still has. None crosses a multiple of their length."""
    slots = range(start // SEGMENT_SAMPLES * SEGMENT_SAMPLES, end, SEGMENT_SAMPLES)
    folders = dict.fromkeys(library.card.reel_at(Place(run, slot)).path for slot in slots)
    paths = (path for folder in folders for path in sorted(folder.glob(_SEGMENT_NAMES)))
    return [path for path in paths if slots.start <= int(path.stem) < end]


def segment_files(library: Store, run: str, start: int, end: int) -> list[SegmentFile]:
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
            segments.append(SegmentFile(path, at, max((sound.end for sound in _decoded(path)), default=at), None))
    return [segment for segment in segments if segment.end > start]


def intact_spans(library: Store, run: str, start: int, end: int) -> list[SampleSpan]:
    """Return the parts of a span whose audio is there and undamaged."""
    intact = (segment for segment in segment_files(library, run, start, end) if segment.is_intact())
    return joined(SampleSpan(max(start, segment.start), min(end, segment.end)) for segment in intact)


def samples_of(files: list[Path], start: int, end: int) -> "Floats":
    """Return a span's samples, with silence where there is no audio that can be decoded."""
    from airgist.card.sound import with_silence

    near = (path for path in files if start - SEGMENT_SAMPLES < int(path.stem) < end)
    return with_silence((sound for path in near for sound in _decoded(path)), SampleSpan(start, end))


def clip(library: Store, run: str, start: int, end: int) -> Iterator["Floats"]:
    """Return a span's samples in blocks, so that a long one takes no more memory than a short."""
    if not (files := files_of(library, run, start, end)):
        raise AirgistError("that audio has expired, or has not been pulled.")
    return (samples_of(files, at, min(end, at + SEGMENT_SAMPLES)) for at in range(start, end, SEGMENT_SAMPLES))


def _decoded(path: Path) -> list["Sound"]:
    try:
        return _decoded_version(path, path.stat().st_mtime_ns)
    except OSError:  # it cannot be read, or has expired since it was listed
        return []


@lru_cache(maxsize=16)
def _decoded_version(path: Path, _modified_ns: int) -> list["Sound"]:
    """Decode a segment. Its time is part of the cache's key, since a pull may repair the file."""
    from airgist.card.sound import intact_sounds

    start = int(path.stem)
    end = latest_end(start)
    return intact_sounds(Audio(run_of(path.parent.name), start, end, path), start, end)
