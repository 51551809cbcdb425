"""How long the desktop keeps audio. The same rule says what is not worth pulling."""

import time

from airgist.card.capture import SEGMENT_SAMPLES
from airgist.card.layout import Reel
from airgist_host.library.library import Library
from airgist_host.library.pins import all_pins

KEEP_DAYS = 90
ADDED = "added"  # a file of this name marks a reel that came from `airgist add`


class Keeper:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._pins = all_pins(library)
        self.keep_days: int = next((note["days"] for note in reversed(library.notes("keep"))), KEEP_DAYS)
        oldest_ms = 1000 * (time.time() - 86400 * self.keep_days)
        # Audio whose time is only an estimate is aged from when it was pulled: a stale clock must not expire it.
        rows = [(row.name, row.time_known) for row in library.index.reels() if row.end_ms < oldest_ms]
        self._old = {
            name
            for name, known in rows
            if known or 1000 * (library.root / "reels" / name / "capture.log").stat().st_mtime < oldest_ms
        }

    def keeps(self, reel: Reel, start: int, end: int) -> bool:
        return reel.name not in self._old or any(run == reel.run and a < end and start < b for run, a, b in self._pins)

    def expire(self) -> None:
        for reel in self._library.card.reels():
            if reel.name in self._old and not (reel.path / ADDED).exists():
                for path in reel.path.glob("*.opus"):
                    if not self.keeps(reel, int(path.stem), int(path.stem) + SEGMENT_SAMPLES):
                        path.unlink()
