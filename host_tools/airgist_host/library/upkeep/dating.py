"""Corrects the dates that a desktop with a wrong clock gave a box."""

from pathlib import Path
from typing import NamedTuple

from airgist.card.logs import read_typed
from airgist.card.records import ClockRecord
from airgist.core.device.timeline import agree
from airgist_host.library.indexing import CLOCK_LOG, ESTIMATES_LOG
from airgist_host.library.library import Library
from airgist_host.library.rows import ClockRow, ReelRow
from airgist_host.library.upkeep.retention import ran_ms

_SLACK_MS = 3600_000  # by which one boot may seem to start before the last has ended


class _Boot(NamedTuple):
    name: str
    first_uptime_ms: int  # of its recordings
    last_uptime_ms: int
    offset_ms: int  # from uptime to UTC

    @property
    def start_ms(self) -> int:
        return self.offset_ms + self.first_uptime_ms

    @property
    def end_ms(self) -> int:
        return self.offset_ms + self.last_uptime_ms


def note_reading(library: Library, folder: Path, reading: ClockRecord) -> bool:
    """Keep what a box's clock read at a pull, since the box may stop before it logs it. Return whether it is news."""
    last = library.index.last_trusted_clock(reading["boot"])
    is_known = last and agree(last.utc_ms, last.uptime_ms, reading["utc_ms"], reading["uptime_ms"])
    if is_known or not library.index.reels_of_boot(reading["boot"]):
        return False
    library.card.append(folder / CLOCK_LOG, reading)
    return True


def estimate_misdated(library: Library, folder: Path, rows: list[ReelRow], boot_now: ClockRecord | None) -> bool:
    """Give an estimate to each boot of a card whose dates are out of order. Return whether any has changed."""
    boots = _trusted_boots(library, rows, boot_now)
    sound, estimates = _longest_in_order(boots), []
    for i in sorted(set(range(len(boots))) - set(sound)):
        before = next((boots[k] for k in reversed(sound) if k < i), None)
        after = next((boots[k] for k in sound if k > i), None)
        offset_ms = _estimate(boots[i], library.index.trusted_clocks(boots[i].name), before, after)
        estimates.append(
            ClockRecord(
                type="clock", at=0, utc_ms=offset_ms, trusted=False, boot=boots[i].name, uptime_ms=0, station=""
            )
        )
    log = folder / ESTIMATES_LOG
    if estimates == read_typed(log, ClockRecord):
        return False
    library.card.disk.remove(log)
    for estimate in estimates:
        library.card.append(log, estimate)
    return True


def _trusted_boots(library: Library, rows: list[ReelRow], boot_now: ClockRecord | None) -> list[_Boot]:
    uptimes: dict[str, list[int]] = {}
    for row in rows:
        uptimes.setdefault(row.boot, []).extend((row.uptime_ms, row.uptime_ms + ran_ms([row])))
    boots = [
        _Boot(name, min(some), max(some), last.utc_ms - last.uptime_ms)
        for name, some in uptimes.items()
        if (last := library.index.last_trusted_clock(name))
    ]
    if boot_now and boot_now["boot"] not in uptimes:  # it has recorded nothing yet
        uptime_ms = boot_now["uptime_ms"]
        boots.append(_Boot(boot_now["boot"], uptime_ms, uptime_ms, boot_now["utc_ms"] - uptime_ms))
    return boots


def _follows(before: _Boot | None, after: _Boot | None) -> bool:
    return before is None or after is None or before.end_ms <= after.start_ms + _SLACK_MS


def _longest_in_order(boots: list[_Boot]) -> list[int]:
    """Return the indices of the most boots whose dates are in order. Of two that disagree, the later is believed."""
    if all(map(_follows, boots, boots[1:])):
        return list(range(len(boots)))
    chains: list[list[int]] = []
    for i, boot in enumerate(boots):
        fitting = (chain for chain in reversed(chains) if _follows(boots[chain[-1]], boot))
        chains.append([*max(fitting, key=len, default=[]), i])
    return max(reversed(chains), key=len)


def _estimate(boot: _Boot, readings: list[ClockRow], before: _Boot | None, after: _Boot | None) -> int:
    """Return the offset of its latest reading that fits, or else one that puts it right beside a neighbour."""
    for reading in reversed(readings):
        moved = boot._replace(offset_ms=reading.utc_ms - reading.uptime_ms)
        if _follows(before, moved) and _follows(moved, after):
            return moved.offset_ms
    if after:
        return after.offset_ms - boot.last_uptime_ms
    return before.end_ms if before else boot.offset_ms
