"""The library's files: a mirror of the cards', the owner's own log, and an index that can be rebuilt from both."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path

from airgist.card.layout import Card
from airgist.card.logs import Record
from airgist_host.library.index import Index
from airgist_host.library.logs.owner_log import OwnerLog


class Store:
    """All that indexing needs of a library. Other code is given a `Library`, whose index is ready."""

    def __init__(self, root: Path, rebuild_index: Callable[[], object]) -> None:
        self.root = root
        self.card = Card(root)  # its reels are laid out as a card's are
        self.owner = OwnerLog(self.card)
        self.pulls_log = root / "pulls.log"
        self.index = Index(root / "index-1.sqlite", rebuild_index)

    def close(self) -> None:
        self.index.close()

    def card_folders(self) -> list[Path]:
        """Return the folder of each card that has been pulled."""
        return sorted(path for path in self.root.glob("cards/*") if path.is_dir())

    def note(self, record: Mapping[str, object]) -> None:
        """Add one of the owner's own pins, corrections or labels."""
        self.owner.append({**record, "utc_ms": time.time_ns() // 10**6})

    def notes(self, kind: str | None = None) -> list[Record]:
        """Return the owner's records, or those of one type, the oldest first."""
        return [record for record in self.owner.records() if kind in (None, record["type"])]
