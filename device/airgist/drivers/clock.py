"""The system's clocks, and whether its time of day can be believed."""

import ctypes
import time
from pathlib import Path
from typing import NamedTuple

_UNSYNCHRONISED = 5  # TIME_ERROR, from adjtimex(2)
_EARLIEST_S = 1_790_000_000  # autumn 2026. A clock chip with a flat battery starts long before


class Reading(NamedTuple):
    utc_ms: int
    trusted: bool
    boot: str
    uptime_ms: int


class Clock:
    def __init__(self, root: Path = Path("/")) -> None:
        self._rtc = root / "sys/class/rtc/rtc0"
        self._boot = (root / "proc/sys/kernel/random/boot_id").read_text()[:8]

    def read(self) -> Reading:
        return Reading(time.time_ns() // 10**6, self._trusted(), self._boot, self.uptime_ms())

    def uptime_ms(self) -> int:
        return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 10**6

    def _trusted(self) -> bool:
        """A Pi boots with the time at which it last stopped, which looks right. Only NTP or a battery is proof."""
        if ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(256)) not in (-1, _UNSYNCHRONISED):
            return True
        try:
            chip_s = int((self._rtc / "since_epoch").read_text())
        except (OSError, ValueError):
            return False
        return chip_s > _EARLIEST_S and abs(chip_s - time.time()) < 300
