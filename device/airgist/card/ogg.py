"""How much of an Ogg Opus file that was never finished can be played."""

import struct
import zlib

from airgist.core.units import SAMPLE_RATE

_PAGE = struct.Struct("<4sBBqIIIB")
_OPUS_RATE = 48000
_LAST_PAGE = 4
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def playable_samples(data: bytes) -> int:
    """Count the samples up to the first page that is torn or damaged."""
    at, granule, is_finished = 0, 0, False
    while at + _PAGE.size <= len(data):
        magic, _, flags, position, _, _, checksum, n_lacings = _PAGE.unpack_from(data, at)
        start, body = at, at + _PAGE.size + n_lacings
        at = body + sum(data[start + _PAGE.size : body])
        if magic != b"OggS" or at > len(data) or _checksum(data[start:at]) != checksum:
            break
        granule, is_finished = max(granule, position), bool(flags & _LAST_PAGE)
    head = data.find(b"OpusHead", 0, 100)
    pre_skip = int.from_bytes(data[head + 10 : head + 12], "little")
    padding = pre_skip if is_finished else 0  # which the encoder adds at the end too, and FFmpeg counts
    return max(0, granule - pre_skip - padding) * SAMPLE_RATE // _OPUS_RATE


def _checksum(page: bytes) -> int:
    """Ogg's CRC is zlib's with the bits in the other order and no inversions, taken with its own field at zero."""
    mirrored = zlib.crc32((page[:22] + bytes(4) + page[26:]).translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int(f"{mirrored:032b}"[::-1], 2)
