"""Checksummed frames, from which a reader recovers after a torn write or damage."""

import struct
from binascii import crc32

MAGIC = b"\xa1\x47"
MOST_BYTES = 1 << 20
HEADER = "<2sII"
HEADER_BYTES = 10


def frame(payload: bytes) -> bytes:
    if not 0 < len(payload) <= MOST_BYTES:
        raise ValueError("a frame holds from 1 byte to 1 MiB")
    return struct.pack(HEADER, MAGIC, len(payload), crc32(payload)) + payload


def payloads(data: bytes) -> list[bytes]:
    """Of every whole frame. Anything else is passed over."""
    found, at = [], data.find(MAGIC)
    while 0 <= at <= len(data) - HEADER_BYTES:
        _, length, checksum = struct.unpack_from(HEADER, data, at)
        end = at + HEADER_BYTES + length
        payload = data[at + HEADER_BYTES : end] if length <= MOST_BYTES and end <= len(data) else b""
        if payload and crc32(payload) == checksum:
            found.append(payload)
            at = data.find(MAGIC, end)
        else:
            at = data.find(MAGIC, at + 1)
    return found
