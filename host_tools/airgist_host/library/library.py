"""The library: a mirror of the cards' files, the owner's own log, and an index that can be rebuilt from both."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from airgist.card.layout import Card
from airgist.card.logs import Record, read_records
from airgist.errors import AirgistError

# The index is derived, so a new version is a new file, and nothing needs migrating.
_INDEX_NAME = "index-1.sqlite"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS reels (
    name TEXT PRIMARY KEY, run TEXT, n_bytes INTEGER, start_ms INTEGER, end_ms INTEGER, known INTEGER);
CREATE INDEX IF NOT EXISTS reels_by_time ON reels (start_ms);
CREATE TABLE IF NOT EXISTS anchors (
    reel TEXT, run TEXT, at INTEGER, utc_ms INTEGER, trusted INTEGER, boot TEXT, uptime_ms INTEGER, station TEXT);
CREATE INDEX IF NOT EXISTS anchors_by_reel ON anchors (reel);
CREATE INDEX IF NOT EXISTS anchors_by_boot ON anchors (boot, trusted, uptime_ms);
CREATE TABLE IF NOT EXISTS adverts (reel TEXT, run TEXT, start INTEGER, "end" INTEGER);
CREATE INDEX IF NOT EXISTS adverts_by_place ON adverts (run, start);
CREATE INDEX IF NOT EXISTS adverts_by_reel ON adverts (reel);
-- A sentence's id is its time in milliseconds times 16, so that a range of dates is a range of ids.
CREATE TABLE IF NOT EXISTS sentences (
    id INTEGER PRIMARY KEY, reel TEXT, start INTEGER, "end" INTEGER, text TEXT, terms TEXT, station TEXT, advert INTEGER
);
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5 (
    terms, station, content=sentences, content_rowid=id, columnsize=0);
CREATE TABLE IF NOT EXISTS names (sound TEXT, term TEXT, PRIMARY KEY (sound, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS days (start_ms INTEGER, end_ms INTEGER, view TEXT, PRIMARY KEY (start_ms, end_ms));
"""


def usual_folder() -> Path:
    return user_data_path("airgist", appauthor=False) / "library"


class Library:
    def __init__(self, root: Path | None = None, create: bool = False) -> None:
        self.root = root or usual_folder()
        if create:
            (self.root / "reels").mkdir(parents=True, exist_ok=True)
        if not (self.root / "reels").is_dir():
            raise AirgistError(f"{self.root}: has no library yet. Run `airgist pull` or `airgist add` first.")
        if (self.root / "settings.toml").exists():
            raise AirgistError(f"{self.root}: is a card. Pull it into a library: airgist pull {self.root}")
        self.card = Card(self.root)  # its reels are laid out as a card's are
        self.owner_log = self.root / "owner.log"
        self.pulls_log = self.root / "pulls.log"
        self.is_new = not (self.root / _INDEX_NAME).exists()
        try:
            self.db = sqlite3.connect(self.root / _INDEX_NAME, timeout=60)
            self.db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;" + _SCHEMA)
        except sqlite3.DatabaseError as error:
            raise AirgistError(f"{self.root / _INDEX_NAME}: {error}. Delete it, and it will be rebuilt.") from error

    def note(self, record: Record) -> None:
        """One of the owner's own pins, corrections or labels."""
        self.card.append(self.owner_log, record | {"utc_ms": time.time_ns() // 10**6})

    def notes(self, kind: str) -> list[Record]:
        return read_records(self.owner_log, kind)

    def pins(self) -> list[tuple[str, int, int]]:
        """The owner's, from here and from the box's button."""
        held: dict[tuple[str, int, int], bool] = {}
        for log in self.root.glob("cards/*/pins.log"):
            held |= {(r["run"], r["start"], r["end"]): True for r in read_records(log, "pin") if r["owner"]}
        held |= {(r["run"], r["start"], r["end"]): r["pinned"] for r in self.notes("pin")}
        return [span for span, pinned in held.items() if pinned]

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()
