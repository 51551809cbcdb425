"""Checksummed frames, from which a reader recovers after a torn write or damage."""

import struct
from binascii import crc32

MAGIC = b"\xa1\x47"
MOST_BYTES = 1 << 20
HEADER = "<2sII"
HEADER_BYTES = 10
_UNWRITTEN = bytes(8)  # a file system can lengthen a file and lose power before it has filled it


def frame(payload: bytes) -> bytes:
    if not 0 < len(payload) <= MOST_BYTES:
        raise ValueError("a frame holds from 1 byte to 1 MiB")
    return struct.pack(HEADER, MAGIC, len(payload), crc32(payload)) + payload


def payloads(data: bytes) -> list[bytes]:
    """Return the payload of every whole frame. Anything else is passed over."""
    return [payload for _, payload in _frames(data)]


def damaged_spans(data: bytes) -> list[tuple[int, int]]:
    """Return where each stretch starts and ends that is neither a whole frame nor a write that was cut off."""
    spans, end = [], 0
    for start, payload in _frames(data) + [(len(data), b"")]:
        if end < start and not _is_cut_off(data[end:start]):
            spans.append((end, start))
        end = start + HEADER_BYTES + len(payload)
    return spans


def _frames(data: bytes) -> list[tuple[int, bytes]]:
    found, at = [], data.find(MAGIC)
    while 0 <= at <= len(data) - HEADER_BYTES:
        _, length, checksum = struct.unpack_from(HEADER, data, at)
        end = at + HEADER_BYTES + length
        payload = data[at + HEADER_BYTES : end] if length <= MOST_BYTES and end <= len(data) else b""
        if payload and crc32(payload) == checksum:
            found.append((at, payload))
            at = data.find(MAGIC, end)
        else:
            at = data.find(MAGIC, at + 1)
    return found


def _is_cut_off(stray: bytes) -> bool:
    """Say whether the bytes are one torn frame, or several."""
    first, *rest = stray.split(MAGIC)
    return _is_torn(stray) or (_is_torn(first) and all(_is_torn(MAGIC + piece) for piece in rest))


def _is_torn(stray: bytes) -> bool:
    """Say whether the bytes are the start of one frame, perhaps followed by zeros."""
    written = stray.rstrip(b"\0")
    if len(written) < HEADER_BYTES:
        return MAGIC.startswith(written[: len(MAGIC)])
    magic, length, checksum = struct.unpack_from(HEADER, stray)
    body = stray[HEADER_BYTES:]
    if magic != MAGIC or length > MOST_BYTES or crc32(body) == checksum:  # the last is a whole frame of wrong length
        return False
    return len(body) < length or (len(body) == length and body.endswith(_UNWRITTEN))
