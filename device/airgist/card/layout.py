"""Says where things are on a card. A *run* is one stretch of recording; a *reel* is the folder for an hour of it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from airgist.card.disk import Disk
from airgist.card.logs import append_record, read_typed
from airgist.card.records import ClockRecord, PinRecord
from airgist.core.device.retention import Pin
from airgist.core.device.timeline import Anchor
from airgist.core.units import to_samples

REEL_SAMPLES = to_samples(3600)
SEGMENT_SAMPLES = to_samples(30)  # a segment is recognised only once it is sealed, so this is part of the delay
PULLED = "pulled"  # a file of this name marks a reel whose audio a desktop has
VOICES_LOG = "voices.log"  # goes when the first of its reel's audio does
_REEL_NAME = re.compile(r"(\d{6,}-[0-9a-f]{8})-(\d{5,})")
_AUDIO_NAME = re.compile(r"([0-9]{14})(\.opus|\.part)")
_ADDED_RUN = "000000-"  # a box counts its runs from one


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
        """Make the path only when it is wanted: a year has thousands of reels, and paths are slow to make."""
        return self.parent / self.name

    @property
    def origin(self) -> int:
        return self.number * REEL_SAMPLES

    @property
    def is_recorded(self) -> bool:
        """Say whether a box recorded it, rather than a desktop adding a file."""
        return not self.run.startswith(_ADDED_RUN)

    @property
    def capture_log(self) -> Path:
        return self.path / "capture.log"

    @property
    def words_log(self) -> Path:
        return self.path / "words.log"

    @property
    def voices_log(self) -> Path:
        return self.path / VOICES_LOG

    def audio(self, start: int) -> Path:
        return self.path / f"{start:014}.opus"

    def audio_files(self, suffix: str = ".opus") -> dict[int, Path]:
        """Return the sealed segments by their starts, in order, or with ".part" the open one. Strays are left out."""
        try:  # most reels have long had no audio, and the recorder looks in each as it starts, so no path is made yet
            entries = os.scandir(f"{self.parent}{os.sep}{self.name}")
            names = sorted(entry.name for entry in entries if entry.name.endswith(suffix) and entry.is_file())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        found = (parts for parts in map(_AUDIO_NAME.fullmatch, names) if parts and parts[2] == suffix)
        starts = {int(parts[1]): parts[0] for parts in found if int(parts[1]) // REEL_SAMPLES == self.number}
        return {start: self.parent.joinpath(self.name, name) for start, name in starts.items()}


def anchor_of(run: str, record: ClockRecord) -> Anchor:
    return Anchor(run, record["at"], record["utc_ms"], record["trusted"], record["boot"], record["uptime_ms"])


def latest_end(start: int) -> int:
    """Return where a segment that starts there must end, since none crosses a multiple of their length."""
    return start + SEGMENT_SAMPLES - start % SEGMENT_SAMPLES


def run_of(reel_name: str) -> str:
    return reel_name.rpartition("-")[0]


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
        self.repairs_log = root / "repairs.log"
        self.examples = root / "examples.json"
        self.spellings = root / "spellings.json"
        self.digests = root / "digests"
        self._reels = root / "reels"

    def reels(self, since: Place | None = None) -> list[Reel]:
        """Return the reels in order of time. With `since`, start at the one that holds that place."""
        first = self.reel_at(since).name if since else ""
        names = sorted(name for name in os.listdir(self._reels) if name >= first) if self._reels.is_dir() else []
        return [Reel(parts[1], int(parts[2]), self._reels) for parts in map(_REEL_NAME.fullmatch, names) if parts]

    def reel_at(self, place: Place) -> Reel:
        return Reel(place.run, place.position // REEL_SAMPLES, self._reels)

    def reel_named(self, name: str) -> Reel:
        return self.reel_at(Place(run_of(name), origin_of(name)))

    def next_run(self) -> str:
        """Name a run. Its counter orders it, and its random part tells it from those of a cloned or reflashed card."""
        reels = self.reels()
        n_runs = int(reels[-1].run.partition("-")[0]) if reels else 0
        return f"{n_runs + 1:06}-{os.urandom(4).hex()}"

    def append(self, path: Path, record: Mapping[str, object]) -> None:
        append_record(self.disk, path, record)

    def pin(self, run: str, start: int, end: int, by_owner: bool) -> None:
        record = PinRecord(type="pin", run=run, start=start, end=end, owner=by_owner)
        self.append(self.pins_log, record)
        if by_owner:  # twice, since nothing else could bring it back after damage
            self.append(self.pins_log, record)

    def pins(self) -> list[Pin]:
        """Return each pin once, the oldest first."""
        records = read_typed(self.pins_log, PinRecord)
        return list(dict.fromkeys(Pin(r["run"], r["start"], r["end"], r["owner"]) for r in records))
