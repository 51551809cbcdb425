"""A log is a file of frames, each holding one record as deflated JSON."""

import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar, cast, get_args

from airgist.card.disk import Disk
from airgist.core.device.framing import damaged_spans, frame, payloads
from airgist.errors import AirgistError

FORMAT = 1
_MOST_RECORD_BYTES = 16 << 20
# A story's record is so short that its keys would be half of it.
_DICTIONARY = b'{"type":"story","start":,"end":,"keywords":["","summary":[['
_Tagged = TypeVar("_Tagged", bound=Mapping[str, object])


def append_record(disk: Disk, path: Path, record: Mapping[str, object]) -> None:
    deflater = zlib.compressobj(9, wbits=-15, zdict=_DICTIONARY)
    payload = deflater.compress(json.dumps(record, separators=(",", ":")).encode()) + deflater.flush()
    disk.append(path, frame(bytes([FORMAT]) + payload))


def read_records(path: Path, kind: str | None = None) -> list[Mapping[str, object]]:
    """Return the log's intact records, in the order written. A log that does not exist is empty."""
    found = payloads(read_if_there(path))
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


def read_typed(path: Path, kind: type[_Tagged]) -> list[_Tagged]:
    """Return the log's records of one type."""
    return of_type(read_records(path), kind)


def of_type(records: Iterable[Mapping[str, object]], kind: type[_Tagged]) -> list[_Tagged]:
    """Return the records of one type, which is a TypedDict whose `type` is a literal."""
    (tag,) = get_args(kind.__annotations__["type"])
    return [cast(_Tagged, record) for record in records if record["type"] == tag]


def damage_in(path: Path) -> list[tuple[int, int]]:
    """Return the offsets at which each damaged stretch starts and ends. A write cut off by a power cut is none."""
    return damaged_spans(read_if_there(path))


def read_if_there(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
