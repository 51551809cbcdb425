"""How much of an Ogg Opus file that was never finished can be played."""

import struct

from airgist.core.clock import SAMPLE_RATE

_PAGE = struct.Struct("<4sBBqIIIB")
_OPUS_RATE = 48000


def playable_samples(data: bytes) -> int:
    """Up to the end of its last whole page."""
    at, granule = 0, 0
    while at + _PAGE.size <= len(data):
        magic, _, _, position, _, _, _, n_lacings = _PAGE.unpack_from(data, at)
        body = at + _PAGE.size + n_lacings
        at = body + sum(data[at + _PAGE.size : body])
        if magic != b"OggS" or at > len(data):
            break
        granule = max(granule, position)
    head = data.find(b"OpusHead", 0, 100)
    pre_skip = int.from_bytes(data[head + 10 : head + 12], "little")
    return max(0, granule - pre_skip) * SAMPLE_RATE // _OPUS_RATE
