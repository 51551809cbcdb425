"""The system's clocks, and whether its time of day can be believed."""

import ctypes
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from airgist.errors import AirgistError

_UNSYNCHRONISED = 5  # TIME_ERROR, from adjtimex(2)
_EARLIEST_S = 1_790_000_000  # autumn 2026. A clock chip with a flat battery starts long before
_LATEST_S = 4_100_000_000


class Reading(NamedTuple):
    utc_ms: int
    trusted: bool
    boot: str
    uptime_ms: int


class Clock:
    def __init__(self, told: Path | None = None) -> None:
        """`told` is where the processes share the time that a desktop gave. Setting the system's would need root."""
        self._told = told
        self._boot = Path("/proc/sys/kernel/random/boot_id").read_text()[:8]

    def read(self) -> Reading:
        now_ms, uptime_ms = time.time_ns() // 10**6, self.uptime_ms()
        with suppress(OSError, ValueError):
            boot, started_ms = self._told.read_text().split() if self._told else ("", "")
            if boot == self._boot and not _synchronised():
                return Reading(int(started_ms) + uptime_ms, True, boot, uptime_ms)
        return Reading(now_ms, _synchronised() or _has_battery(), self._boot, uptime_ms)

    def set(self, utc_ms: int) -> None:
        if not self._told or not _EARLIEST_S < utc_ms / 1000 < _LATEST_S:
            raise AirgistError("the time was not taken. Is the desktop's own clock right?")
        self._told.parent.mkdir(parents=True, exist_ok=True)
        self._told.with_suffix(".part").write_text(f"{self._boot} {utc_ms - self.uptime_ms()}")
        self._told.with_suffix(".part").replace(self._told)

    def uptime_ms(self) -> int:
        return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 10**6


def _synchronised() -> bool:
    return ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(256)) not in (-1, _UNSYNCHRONISED)


def _has_battery() -> bool:
    """A Pi without one boots with the time at which it last stopped, which looks right and is not."""
    try:
        chip_s = int(Path("/sys/class/rtc/rtc0/since_epoch").read_text())
    except (OSError, ValueError):
        return False
    return chip_s > _EARLIEST_S and abs(chip_s - time.time()) < 300
