"""Finds by their checksums the pages that can be played of an Ogg Opus file that is unfinished or damaged."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from airgist.core.units import SAMPLE_RATE

_PAGE = struct.Struct("<4sBBqIIIB")
_CHECKSUM_AT = 22
_MAGIC = b"OggS"
_FIRST_PAGE, _LAST_PAGE = 2, 4
_N_HEADER_PAGES = 2
_TICKS_PER_SAMPLE = 48000 // SAMPLE_RATE  # Opus counts at 48 kHz whatever it was given
_PRE_SKIP = 312  # the delay of libopus, in those ticks
# The same in every segment, so a file whose own are damaged can borrow them.
_HEADERS = (struct.pack("<8sBBHIhB", b"OpusHead", 1, 1, _PRE_SKIP, SAMPLE_RATE, 0, 0), b"OpusTags" + bytes(8))
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class _Page(NamedTuple):
    flags: int
    granule: int  # the ticks up to its end, and the pre-skip once more
    number: int
    lacings: bytes
    body: bytes


def playable_samples(data: bytes) -> int:
    """Count the samples up to the end of the last intact page."""
    pages = list(_sound_pages(data))
    if not pages:
        return 0
    padding = _PRE_SKIP if pages[-1].flags & _LAST_PAGE else 0  # which the encoder adds, and FFmpeg counts
    return max(0, pages[-1].granule - _PRE_SKIP - padding) // _TICKS_PER_SAMPLE


def intact_streams(data: bytes) -> list[tuple[int, bytes]]:
    """Return each unbroken row of pages as a file of its own, with the sample at which it starts."""
    rows: list[list[_Page]] = []
    for page in _sound_pages(data):
        if not rows or page.number != rows[-1][-1].number + 1:
            rows.append([])
        rows[-1].append(page)
    streams = []
    for pages in rows:
        origin = 0
        if pages[0].number != _N_HEADER_PAGES:  # a page says only where it ends, so the first serves as the origin
            origin = pages.pop(0).granule - _PRE_SKIP
        headers = [
            _Page(0 if number else _FIRST_PAGE, 0, number, bytes([len(body)]), body)
            for number, body in enumerate(_HEADERS)
        ]
        moved = [
            page._replace(granule=page.granule - origin, number=number)
            for number, page in enumerate(pages, _N_HEADER_PAGES)
        ]
        if moved:
            streams.append((origin // _TICKS_PER_SAMPLE, b"".join(map(_packed, headers + moved))))
    return streams


def _sound_pages(data: bytes) -> Iterator[_Page]:
    at = data.find(_MAGIC)
    while 0 <= at <= len(data) - _PAGE.size:
        _, _, flags, granule, _, number, checksum, n_lacings = _PAGE.unpack_from(data, at)
        body = at + _PAGE.size + n_lacings
        lacings = data[at + _PAGE.size : body]
        end = body + sum(lacings)
        is_intact = end <= len(data) and _checksum(data[at:end]) == checksum
        if is_intact and number >= _N_HEADER_PAGES:
            yield _Page(flags, granule, number, lacings, data[body:end])
        at = data.find(_MAGIC, end if is_intact else at + 1)


def _packed(page: _Page) -> bytes:
    def with_checksum(checksum: int) -> bytes:
        header = _PAGE.pack(_MAGIC, 0, page.flags, page.granule, 0, page.number, checksum, len(page.lacings))
        return header + page.lacings + page.body

    return with_checksum(_checksum(with_checksum(0)))


def _checksum(page: bytes) -> int:
    """Return Ogg's CRC: zlib's with the bits in the other order and no inversions, with its own field at zero."""
    blanked = page[:_CHECKSUM_AT] + bytes(4) + page[_CHECKSUM_AT + 4 :]
    mirrored = zlib.crc32(blanked.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int(f"{mirrored:032b}"[::-1], 2)
