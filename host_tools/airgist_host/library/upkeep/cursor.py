"""Remembers a card's reels, and which of them the next pull need not look at."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from airgist.card.disk import Disk
from airgist.card.logs import read_if_there

OPEN = ""  # in place of a stamp: the card may have more of it


@dataclass
class Cursor:
    reels: dict[str, str] = field(default_factory=dict)  # the stamp of the library's copy when it was complete
    digests: str = OPEN
    n_pins: int = 0
    n_gaps: int = 0


def read_cursor(folder: Path) -> Cursor:
    """Return a card's cursor. One that is missing or damaged is empty, so the whole card is looked at."""
    try:
        return Cursor(**json.loads(zlib.decompress(read_if_there(folder / "cursor"))))
    except (zlib.error, ValueError, TypeError):
        return Cursor()


def write_cursor(disk: Disk, folder: Path, cursor: Cursor) -> None:
    data = zlib.compress(json.dumps(vars(cursor), sort_keys=True).encode(), 1)
    if data != read_if_there(folder / "cursor"):
        disk.seal(folder / "cursor", data)
