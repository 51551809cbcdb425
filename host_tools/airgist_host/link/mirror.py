"""Copies one file of a card into the library, and never lets a worse copy replace a better."""

import json
import zlib
from pathlib import Path
from typing import NamedTuple

from airgist.card.disk import Disk
from airgist.card.logs import read_if_there
from airgist.core.device.framing import HEADER_BYTES, payloads
from airgist.core.device.link import MOST_READ_BYTES
from airgist.errors import AirgistError
from airgist_host.library.logs.copies import as_log, holes, merged
from airgist_host.library.logs.tally import tally
from airgist_host.link.listing import Listing
from airgist_host.link.sources import Source

_MOST_AUDIO_BYTES = 1 << 20  # a segment is 93 KB


class Merge(NamedTuple):
    """Says what came of copying a log."""

    was_rewritten: bool = False
    losses: tuple[int, ...] = ()  # the offsets of damage that neither copy makes good


class Mirror:
    def __init__(self, source: Source, disk: Disk) -> None:
        self._source, self._disk = source, disk
        self.n_bytes = 0

    def copy_log(self, name: str, listing: Listing, path: Path) -> Merge:
        """Give the library every record that is intact in either copy."""
        ours, n_bytes = read_if_there(path), listing.sizes.get(name, 0)
        theirs = None if tally(ours).is_damaged else self._extended(name, ours, n_bytes)
        if theirs is None or not (name.startswith("reels/") or zlib.crc32(theirs) == listing.checksums.get(name)):
            theirs = self._fetch(name, 0, n_bytes) or b""
        if theirs.startswith(ours) and not tally(theirs).is_damaged:
            if len(theirs) > len(ours):
                self._disk.append(path, theirs[len(ours) :])
            return Merge()
        joined = merged(ours, theirs)
        whole = theirs if joined == payloads(theirs) and not tally(theirs).is_damaged else as_log(joined)
        if whole != ours:
            self._disk.seal(path, whole)
        return Merge(whole != ours, tuple(sorted({*holes(theirs, joined), *holes(ours, joined)})))

    def copy_digest(self, name: str, n_bytes: int, path: Path, may_differ: bool) -> bool:
        """Copy a digest, and return whether the library's is whole. A clone's of the same name is kept beside it."""
        ours = read_if_there(path)
        if len(ours) == n_bytes and not may_differ:
            return True
        theirs = self._fetch(name, 0, n_bytes) or b""
        if theirs != ours and _is_json(theirs):
            if _is_json(ours):
                self._disk.seal(path.with_suffix(f".{zlib.crc32(ours):08x}.json"), ours)
            self._disk.seal(path, theirs)
        return _is_json(theirs) or _is_json(ours)

    def copy_voices(self, name: str, path: Path) -> None:
        """Copy a reel's prints. They are not listed, since nothing is lost with them and an older box has none."""
        if (theirs := self.read_segment(name)) and theirs != (ours := read_if_there(path)):
            self._disk.seal(path, as_log(merged(ours, theirs)))

    def read_segment(self, name: str) -> bytes | None:
        """Return a segment's bytes, or None if it has expired on the box."""
        data = bytearray()
        while len(data) < _MOST_AUDIO_BYTES:
            if (piece := self._read(name, len(data), MOST_READ_BYTES)) is None:
                return None
            data += piece
            if len(piece) < MOST_READ_BYTES:
                break
        return bytes(data)

    def _extended(self, name: str, ours: bytes, n_bytes: int) -> bytes | None:
        """Return the card's copy if it seems to go on from ours, having read no more of ours than the last frame."""
        if len(ours) == n_bytes:
            return ours
        if len(ours) > n_bytes:
            return None
        last = tally(ours).last
        start = max(0, ours.rfind(last) - HEADER_BYTES) if last else 0
        tail = self._fetch(name, start, n_bytes) or b""
        return ours[:start] + tail if tail.startswith(ours[start:]) else None

    def _fetch(self, name: str, start: int, end: int) -> bytes | None:
        data = bytearray()
        while start + len(data) < end:
            piece = self._read(name, start + len(data), min(MOST_READ_BYTES, end - start - len(data)))
            if piece is None:
                return None
            if not piece:
                raise AirgistError("it is shorter than the card said")
            data += piece
        return bytes(data)

    def _read(self, name: str, offset: int, n_bytes: int) -> bytes | None:
        piece = self._source.read(name, offset, n_bytes)
        self.n_bytes += len(piece or b"")
        return piece


def _is_json(data: bytes) -> bool:
    try:
        return isinstance(json.loads(data), dict)
    except (ValueError, RecursionError):
        return False
