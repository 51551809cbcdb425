"""Where things are on a card. A *run* is one life of the recorder; a *reel* is the folder for an hour of it."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from airgist.card.disk import Disk
from airgist.card.logs import Record, append_record, read_records
from airgist.core.device.timeline import Anchor
from airgist.core.units import to_samples

REEL_SAMPLES = to_samples(3600)
PULLED = "pulled"  # a file of this name marks a reel whose audio a desktop has
_REEL_NAME = re.compile(r"(\d{6,}-[0-9a-f]{8})-(\d{5,})")


class Place(NamedTuple):
    """Places sort in order of time."""

    run: str
    position: int


class Reel(NamedTuple):
    run: str
    number: int
    parent: Path

    @property
    def name(self) -> str:
        return f"{self.run}-{self.number:05}"

    @property
    def path(self) -> Path:
        """Made only when wanted: a year has thousands of reels, and paths are slow to make."""
        return self.parent / self.name

    @property
    def capture_log(self) -> Path:
        return self.path / "capture.log"

    @property
    def words_log(self) -> Path:
        return self.path / "words.log"

    def audio(self, start: int) -> Path:
        return self.path / f"{start:014}.opus"

    def unlogged_audio(self, logged: set[int]) -> list[Path]:
        """The segment that is open, or was cut off before it reached the log."""
        return [path for path in sorted(self.path.glob("[0-9]" * 14 + ".*")) if int(path.stem) not in logged]

    def anchors(self) -> list[Anchor]:
        return [anchor_of(self.run, record) for record in read_records(self.capture_log, "clock")]


def anchor_of(run: str, record: Record) -> Anchor:
    return Anchor(run, record["at"], record["utc_ms"], record["trusted"], record["boot"], record["uptime_ms"])


def origin_of(reel_name: str) -> int:
    return int(reel_name.rpartition("-")[2]) * REEL_SAMPLES


class Card:
    def __init__(self, root: Path, disk: Disk | None = None) -> None:
        self.root = root
        self.disk = disk or Disk()
        self.settings = root / "settings.toml"
        self.good_settings = root / "settings.last-good.toml"
        self.pins_log = root / "pins.log"
        self.gaps_log = root / "gaps.log"
        self.digests = root / "digests"
        self._reels = root / "reels"

    def reels(self, since: Place | None = None) -> list[Reel]:
        """In order of time. With `since`, from the one that holds that place."""
        first = self.reel_at(since).name if since else ""
        names = sorted(name for name in os.listdir(self._reels) if name >= first) if self._reels.is_dir() else []
        return [Reel(parts[1], int(parts[2]), self._reels) for parts in map(_REEL_NAME.fullmatch, names) if parts]

    def reel_at(self, place: Place) -> Reel:
        return Reel(place.run, place.position // REEL_SAMPLES, self._reels)

    def next_run(self) -> str:
        """The counter orders the runs. The random part tells them from those of a cloned or reflashed card."""
        reels = self.reels()
        return f"{int(reels[-1].run.partition('-')[0]) + 1 if reels else 1:06}-{os.urandom(4).hex()}"

    def append(self, path: Path, record: Record) -> None:
        append_record(self.disk, path, record)

    def pin(self, run: str, start: int, end: int, by_owner: bool) -> None:
        self.append(self.pins_log, {"type": "pin", "run": run, "start": start, "end": end, "owner": by_owner})

    def pins(self) -> list[tuple[str, int, int, bool]]:
        return list(
            dict.fromkeys((r["run"], r["start"], r["end"], r["owner"]) for r in read_records(self.pins_log, "pin"))
        )
