"""Checks a WAV, Ogg or Matroska file's own framing, since FFmpeg passes silently over a wrong length in each."""

import os
import re
import struct
from pathlib import Path
from typing import NamedTuple

_UNKNOWN_LENGTH = 0x7FFF0000  # recorders writing to a pipe put this or more
_MOST_CHUNKS = 100
OGG_HEADER_BYTES = 27  # of a page. The last counts its lacings, which follow and add up to the body's length
_LONGEST_OGG_PAGE = 65_307
_MATROSKA_SEGMENT = re.compile(rb"\x1aE\xdf\xa3.{1,100}?\x18S\x80g\x01(.{7})", re.DOTALL)


class WavLengths(NamedTuple):
    understated: bool = False  # audio goes on past the stated end, as an interrupted recorder leaves it
    overstated: bool = False  # the file ends before its audio does


def wav_lengths(path: Path) -> WavLengths:
    with path.open("rb") as file:
        n_bytes = os.fstat(file.fileno()).st_size
        if not re.fullmatch(rb"RIFF....WAVE", file.read(12), re.DOTALL):
            return WavLengths()
        for _ in range(_MOST_CHUNKS):
            name, length = struct.unpack("<4sI", file.read(8).ljust(8, b"\0"))
            end = file.seek(length + length % 2, os.SEEK_CUR)
            if name == b"data":
                following, n_following = struct.unpack("<4sI", file.read(8).ljust(8, b"\0"))
                is_chunk = re.fullmatch(rb"[\w ]{4}", following) and end + 8 + n_following <= n_bytes + 1
                return WavLengths(end + 8 < n_bytes and not is_chunk, n_bytes + 1 < end < _UNKNOWN_LENGTH)
    return WavLengths()


def ogg_is_cut(path: Path) -> bool:
    """Say whether this is an Ogg file that stops in the middle of a page."""
    with path.open("rb") as file:
        if file.read(4) != b"OggS":
            return False
        file.seek(max(0, path.stat().st_size - _LONGEST_OGG_PAGE))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < OGG_HEADER_BYTES:
        return True
    n_lacings = page[OGG_HEADER_BYTES - 1]
    lacings = page[OGG_HEADER_BYTES : OGG_HEADER_BYTES + n_lacings]
    return len(page) < OGG_HEADER_BYTES + sum(lacings) + n_lacings


def matroska_is_cut(path: Path) -> bool:
    """Say whether this is a Matroska file that is shorter than its header says. A live one's says nothing."""
    with path.open("rb") as file:
        segment = _MATROSKA_SEGMENT.match(file.read(128))
    if not segment or segment[1] == b"\xff" * 7:
        return False
    return segment.end() + int.from_bytes(segment[1]) > path.stat().st_size
