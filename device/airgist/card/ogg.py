"""How much of an Ogg Opus file that was never finished can be played."""

import struct
import zlib

from airgist.core.units import SAMPLE_RATE

_PAGE = struct.Struct("<4sBBqIIIB")
_OPUS_RATE = 48000
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def playable_samples(data: bytes) -> int:
    """Up to the end of its last sound page."""
    at, granule = 0, 0
    while at + _PAGE.size <= len(data):
        magic, _, _, position, _, _, checksum, n_lacings = _PAGE.unpack_from(data, at)
        start, body = at, at + _PAGE.size + n_lacings
        at = body + sum(data[start + _PAGE.size : body])
        if magic != b"OggS" or at > len(data) or _checksum(data[start:at]) != checksum:
            break
        granule = max(granule, position)
    head = data.find(b"OpusHead", 0, 100)
    pre_skip = int.from_bytes(data[head + 10 : head + 12], "little")
    return max(0, granule - pre_skip) * SAMPLE_RATE // _OPUS_RATE


def _checksum(page: bytes) -> int:
    """Ogg's CRC is zlib's with the bits in the other order and no inversions, taken with its own field at zero."""
    mirrored = zlib.crc32((page[:22] + bytes(4) + page[26:]).translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int(f"{mirrored:032b}"[::-1], 2)
