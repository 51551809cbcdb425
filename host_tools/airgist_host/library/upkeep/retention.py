"""Decides how long the desktop keeps audio. The same rule says what is not worth pulling.

Audio is old only if the boxes have run for that long since, which no clock can forge, and any known date agrees.
"""

import time
from collections.abc import Iterator
from pathlib import Path

from airgist.card.layout import REEL_SAMPLES, Reel, latest_end
from airgist.card.logs import read_if_there
from airgist.core.text.spans import SampleSpan
from airgist.core.units import SAMPLE_RATE
from airgist_host.library.changes.pins import all_pins
from airgist_host.library.library import Library
from airgist_host.library.logs.notes import KeepNote
from airgist_host.library.logs.tally import tally
from airgist_host.library.rows import ReelRow
from airgist_host.library.upkeep.cursor import Cursor, read_cursor
from airgist_host.library.upkeep.pulls_log import read_pulls

KEEP_DAYS = 90
PINS_DAMAGED = "pins.damaged"  # in a card's folder: the name of its last reel when a pin was lost
_DAY_MS = 86_400_000


class Keeper:
    def __init__(self, library: Library) -> None:
        self._library = library
        library.owner.mend()
        self.keep_days = next((note["days"] for note in reversed(library.notes_of(KeepNote))), KEEP_DAYS)
        self._pins: dict[tuple[str, int], list[SampleSpan]] = {}
        for run, start, end in all_pins(library):
            for number in range(start // REEL_SAMPLES, end // REEL_SAMPLES + 1):
                self._pins.setdefault((run, number), []).append(SampleSpan(start, end))
        self._old = set[str]() if library.owner.doubt() else self._old_reels()

    def keeps(self, reel: Reel, start: int) -> bool:
        """Say whether the segment that starts there is wanted."""
        end = latest_end(start)
        return reel.name not in self._old or any(pin.start < end and start < pin.end for pin in self._pins_in(reel))

    def keeps_all(self, reel: Reel) -> bool:
        return reel.name not in self._old

    def verdict(self, reel: Reel) -> str:
        """Return text that changes whenever the reel's wanted segments do. Cursors hold it, so its form must stay."""
        return str(list(map(tuple, self._pins_in(reel)))) if reel.name in self._old else ""

    def expired(self) -> Iterator[Path]:
        for reel in self._library.card.reels():
            if reel.name in self._old and reel.is_recorded:
                yield from (path for start, path in reel.audio_files().items() if not self.keeps(reel, start))

    def expire(self) -> None:
        for name in self._old:  # prints go with the audio, even where a pin keeps some
            if (reel := self._library.card.reel_named(name)).is_recorded:
                self._library.card.disk.remove(reel.voices_log)
        for path in self.expired():
            self._library.card.disk.remove(path)

    def _pins_in(self, reel: Reel) -> list[SampleSpan]:
        return self._pins.get((reel.run, reel.number), [])

    def _old_reels(self) -> set[str]:
        keep_ms = self.keep_days * _DAY_MS
        oldest_ms = 1000 * time.time() - keep_ms
        rows = {row.name: row for row in self._library.index.reels()}
        cursors = {folder: read_cursor(folder) for folder in self._library.card_folders()}
        cards = {folder.name: [rows[n] for n in sorted(c.reels) if n in rows] for folder, c in cursors.items()}
        old, doubtful = set[str](), set[str]()
        for folder, cursor in cursors.items():
            doubtful.update(_reels_in_doubt(folder, cursor))
            since_ms = self._others_ran_ms(folder.name, cards)
            for row in reversed(cards[folder.name]):
                if since_ms > keep_ms and (row.end_ms < oldest_ms or not row.time_known):
                    old.add(row.name)
                since_ms += ran_ms([row])
        return old - doubtful

    def _others_ran_ms(self, card: str, cards: dict[str, list[ReelRow]]) -> int:
        """Return the longest that any other card has run since this one's last pull, by both its pulls and dates."""
        if len(cards) == 1 or not cards[card]:
            return 0
        had_run_ms: dict[str, int] = {}  # at the first pull of each that came after this card's last
        for pull in read_pulls(self._library):
            if pull["card"] == card:
                had_run_ms.clear()
            elif "ran_ms" in pull and cards.get(pull["card"]):
                had_run_ms.setdefault(pull["card"], pull["ran_ms"])
        longest_ms = 0
        for other, before_ms in had_run_ms.items():
            by_dates_ms = cards[other][-1].end_ms - cards[card][-1].end_ms
            longest_ms = max(longest_ms, min(ran_ms(cards[other]) - before_ms, by_dates_ms))
        return longest_ms


def ran_ms(rows: list[ReelRow]) -> int:
    return sum(row.n_samples for row in rows) * 1000 // SAMPLE_RATE


def doubts(library: Library) -> list[str]:
    """Say why audio is not being deleted, if damage may have taken a pin or the limit."""
    found = list(filter(None, [library.owner.doubt()]))
    for folder in library.card_folders():
        if lacks_records(folder / "pins.log", read_cursor(folder).n_pins):
            found.append(f"{folder / 'pins.log'}: is damaged. That card's audio is kept until it is pulled again.")
    return found


def count_records(log: Path) -> int:
    return tally(read_if_there(log)).n_records


def lacks_records(log: Path, n_records: int) -> bool:
    """Say whether a log is damaged, or has fewer records than it had."""
    found = tally(read_if_there(log))
    return found.is_damaged or found.n_records < n_records


def _reels_in_doubt(folder: Path, cursor: Cursor) -> list[str]:
    """Return the card's reels that a lost pin may have held."""
    if lacks_records(folder / "pins.log", cursor.n_pins):
        return list(cursor.reels)
    if not (folder / PINS_DAMAGED).exists():
        return []
    last = (folder / PINS_DAMAGED).read_text(errors="replace")
    return [name for name in cursor.reels if name <= last or last not in cursor.reels]
