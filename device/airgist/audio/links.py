"""Finds where files were joined end to end, or a broadcast changed its tracks. Each such *link* is opened afresh.

FFmpeg would stop at some of these joins, and pass silently over what follows others.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

from airgist.audio.framing import OGG_HEADER_BYTES

_CHUNK_BYTES = 1 << 20
_LONGEST_MARK = 200
_TS_PACKET_BYTES = 188
_LARGEST_BOX = 1 << 40
_OGG_FIRST_PAGE = re.compile(rb"OggS\0\x02")
_FLAC_HEADER = re.compile(rb"fLaC[\0\x80]\0\0\x22")
_MATROSKA_HEADER = re.compile(rb"\x1aE\xdf\xa3.{1,60}?B\x82.{1,8}(?:webm|matroska)", re.DOTALL)
_ID3_TAG = re.compile(rb"ID3[\x02-\x04]\0.([\0-\x7f]{4})", re.DOTALL)
_MP3_FRAME = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff]")
_WAV_HEADER = re.compile(rb"RIFF(....)WAVE", re.DOTALL)
# A transport packet that opens a current programme map, and the first byte of the packet after it.
_PROGRAMME_MAP = re.compile(rb"G[\x40-\x5f].[\x10-\x1f]\0(\x02[\xb0-\xb3].{181})(?=G|....G)", re.DOTALL)
_PROGRAMME_LIST = b"G\x40\0"


class Link(NamedTuple):
    """A range of a file's bytes."""

    start: int
    end: int


def links_of(path: Path, format_name: str) -> list[Link]:
    """Return the file's links, in order. Nearly every file is a single one."""
    find = _JOINS.get(format_name)
    with path.open("rb") as file:
        joins = sorted({0, *find(file)}) if find else [0]
    return [Link(*pair) for pair in pairwise([*joins, path.stat().st_size])]


def _found(file: BinaryIO, mark: re.Pattern[bytes]) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Yield each match with its place in the file, holding only a chunk at a time."""
    offset = 0
    while chunk := _read(file, offset, _CHUNK_BYTES + _LONGEST_MARK):
        yield from ((offset + match.start(), match) for match in mark.finditer(chunk) if match.start() < _CHUNK_BYTES)
        offset += _CHUNK_BYTES


def _read(file: BinaryIO, offset: int, n_bytes: int) -> bytes:
    file.seek(offset)
    return file.read(n_bytes)


def _ogg_joins(file: BinaryIO) -> Iterator[int]:
    """Yield the start of each row of first pages, since those of a link's tracks stand together."""
    row_end = 0
    for at, _ in _found(file, _OGG_FIRST_PAGE):
        if at != row_end:
            yield at
        n_lacings = int.from_bytes(_read(file, at + OGG_HEADER_BYTES - 1, 1))
        row_end = at + OGG_HEADER_BYTES + n_lacings + sum(file.read(n_lacings))


def _flac_joins(file: BinaryIO) -> Iterator[int]:
    return (at for at, _ in list(_found(file, _FLAC_HEADER))[1:])  # a tag may stand before the first


def _matroska_joins(file: BinaryIO) -> Iterator[int]:
    return (at for at, _ in _found(file, _MATROSKA_HEADER))


def _mp3_joins(file: BinaryIO) -> Iterator[int]:
    for at, tag in _found(file, _ID3_TAG):
        n_bytes = sum(byte << 7 * i for i, byte in enumerate(reversed(tag[1])))
        if _MP3_FRAME.match(_read(file, at + len(tag[0]) + n_bytes, 2)):
            yield at


def _wav_joins(file: BinaryIO) -> Iterator[int]:
    at = 0
    while header := _WAV_HEADER.match(_read(file, at, 12)):
        yield at
        at += 8 + int.from_bytes(header[1], "little")


def _mp4_joins(file: BinaryIO) -> Iterator[int]:
    """Yield the place of each box that opens a file."""
    at = 0
    while len(header := _read(file, at, 16)) == 16:
        if header[4:8] == b"ftyp":
            yield at
        n_bytes = int.from_bytes(header[:4])
        if n_bytes == 1:  # the size is too large for its usual place
            n_bytes = int.from_bytes(header[8:])
        if not 8 <= n_bytes < _LARGEST_BOX:
            return
        at += n_bytes


def _transport_joins(file: BinaryIO) -> Iterator[int]:
    """Yield each place where a programme's tracks move to other packet ids or codecs."""
    maps: dict[bytes, bytes] = {}  # by programme number
    n_steady = 0
    for at, packet in _found(file, _PROGRAMME_MAP):
        section = packet[1]
        programme = section[3:5]
        known = maps.get(programme)
        if section == known:
            n_steady += 1
            continue
        # The programmes of a multiplex all appear at its start. One that appears later comes from another source.
        has_changed = _tracks(known) != _tracks(section) if known else n_steady > len(maps)
        if has_changed:
            yield _with_programme_list(file, at)
            maps, n_steady = {}, 0
        maps[programme] = section


def _tracks(section: bytes) -> list[bytes]:
    """Return the type and packet id of each track in a programme map."""

    def length(at: int) -> int:
        return int.from_bytes(section[at : at + 2]) & 0xFFF

    tracks, at, end = [], 12 + length(10), min(len(section), length(1) - 1)
    while at + 5 <= end:
        tracks.append(section[at : at + 3])
        at += 5 + length(at + 3)
    return tracks


def _with_programme_list(file: BinaryIO, at: int) -> int:
    """Step back over the list of programmes that comes just before a map, since it is needed to find the map."""
    before = max(0, at - _TS_PACKET_BYTES)
    return before if _read(file, before, len(_PROGRAMME_LIST)) == _PROGRAMME_LIST else at


_JOINS: dict[str, Callable[[BinaryIO], Iterator[int]]] = {
    "ogg": _ogg_joins,
    "flac": _flac_joins,
    "matroska": _matroska_joins,
    "mp3": _mp3_joins,
    "wav": _wav_joins,
    "mov": _mp4_joins,
    "mpegts": _transport_joins,
}
