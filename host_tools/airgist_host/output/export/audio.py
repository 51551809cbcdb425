"""Clips, and the digest as audio."""

import base64
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.encoding import write_blocks
from airgist.core.units import to_samples
from airgist_host.library.library import Library
from airgist_host.library.sound import clip, files_of

CODECS = {".wav": "pcm_s16le", ".flac": "flac", ".mp3": "libmp3lame", ".m4a": "aac", ".opus": "libopus"}
_MARGIN = to_samples(0.15)


def save(path: Path, blocks: Iterator[Floats]) -> None:
    write_blocks(path, blocks, CODECS[path.suffix.lower()], 40_000)


def data_address(library: Library, quote: dict[str, Any]) -> str | None:
    """As MP3, which every browser plays."""
    if not files_of(library, quote["run"], quote["start"], quote["end"]):
        return None
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder) / "clip.mp3", _quoted(library, quote))
        return "data:audio/mpeg;base64," + base64.b64encode((Path(folder) / "clip.mp3").read_bytes()).decode()


def spoken_digest(library: Library, view: dict[str, Any]) -> Iterator[Floats]:
    """A pip marks each cut, so that no two sentences seem to have been said together. Two open a story."""
    pip = np.pad(0.08 * np.hanning(1600) * np.sin(2 * np.pi * 880 * np.arange(1600) / SAMPLE_RATE), 2400).astype(
        np.float32
    )
    for entry in view["stories"]:
        quotes = [q for q in entry["summary"] + entry["later"] if files_of(library, q["run"], q["start"], q["end"])]
        for i, quote in enumerate(quotes):
            yield np.tile(pip, 1 if i else 2)
            yield from _quoted(library, quote)


def _quoted(library: Library, quote: dict[str, Any]) -> Iterator[Floats]:
    return clip(library, quote["run"], max(0, quote["start"] - _MARGIN), quote["end"] + _MARGIN)
