"""The library: a mirror of the cards' files, the owner's own log, and an index that can be rebuilt from both."""

import time
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_data_path

from airgist.card.layout import Card
from airgist.card.logs import Record
from airgist.errors import AirgistError
from airgist_host.library.index import Index
from airgist_host.library.owner_log import OwnerLog


def usual_folder() -> Path:
    return user_data_path("airgist", appauthor=False) / "library"


class Library:
    def __init__(self, root: Path | None = None, create: bool = False) -> None:
        """Open the library, and build its index if that is missing or unfinished."""
        self.root = root or usual_folder()
        if (self.root / "settings.toml").exists():
            raise AirgistError(f"{self.root}: is a card. Pull it into a library: airgist pull {self.root}")
        if create:
            (self.root / "reels").mkdir(parents=True, exist_ok=True)
        if not (self.root / "reels").is_dir():
            raise AirgistError(f"{self.root}: has no library yet. Run `airgist pull` or `airgist add` first.")
        self.card = Card(self.root)  # its reels are laid out as a card's are
        self.owner = OwnerLog(self.card)
        self.pulls_log = self.root / "pulls.log"
        self.index = Index(self.root / "index-1.sqlite", lambda: self._build_index(afresh=True))
        if not self.index.is_complete():
            self._build_index(afresh=False)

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

    def _build_index(self, afresh: bool) -> None:
        from airgist_host.library.indexing import index_reels  # which imports this module, and slow ones

        index_reels(self, afresh=afresh)
