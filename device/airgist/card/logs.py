"""A log is a file of frames, each holding one record as deflated JSON."""

import json
import zlib
from pathlib import Path
from typing import Any

from airgist.card.disk import Disk
from airgist.core.device.framing import frame, payloads
from airgist.errors import AirgistError

FORMAT = 1
_MOST_RECORD_BYTES = 16 << 20
# A story's record is so short that its keys would be half of it.
_DICTIONARY = b'{"type":"story","start":,"end":,"keywords":["","summary":[['
Record = dict[str, Any]


def append_record(disk: Disk, path: Path, record: Record) -> None:
    deflater = zlib.compressobj(9, wbits=-15, zdict=_DICTIONARY)
    payload = deflater.compress(json.dumps(record, separators=(",", ":")).encode()) + deflater.flush()
    disk.append(path, frame(bytes([FORMAT]) + payload))


def read_records(path: Path, kind: str | None = None) -> list[Record]:
    """A log that does not exist is empty."""
    try:
        found = payloads(path.read_bytes())
    except FileNotFoundError:
        return []
    if any(payload[0] != FORMAT for payload in found):
        raise AirgistError(f"{path}: was written by a newer airgist. Update this one.")
    try:
        records = [
            json.loads(zlib.decompressobj(-15, _DICTIONARY).decompress(payload[1:], _MOST_RECORD_BYTES))
            for payload in found
        ]
        return [record for record in records if record["type"] == kind or kind is None]
    except (zlib.error, ValueError, KeyError, TypeError) as error:
        raise AirgistError(f"{path}: is not one of airgist's logs.") from error
