"""The button, as the kernel's gpio-key driver reports it: debounced, and with no library needed."""

import os
import struct
from pathlib import Path

_EVENT = struct.Struct("llHHi")  # struct input_event
_KEY = 1  # a kind of event
_RELEASED, _PRESSED = 0, 1
_MOST_EVENTS = 64


class Button:
    def __init__(self, device: Path = Path("/dev/input/airgist-button")) -> None:
        """Open the button. With no such device, it is never pressed."""
        self._descriptor = os.open(device, os.O_RDONLY | os.O_NONBLOCK) if os.access(device, os.R_OK) else None
        self._down_s: float | None = None

    def presses(self) -> list[float]:
        """Return how long each press since the last call was held, in seconds."""
        try:
            data = b"" if self._descriptor is None else os.read(self._descriptor, _MOST_EVENTS * _EVENT.size)
        except OSError:
            return []
        held = []
        for seconds, microseconds, kind, _, value in _EVENT.iter_unpack(data):
            if kind == _KEY and value == _PRESSED:
                self._down_s = seconds + microseconds / 1e6
            elif kind == _KEY and value == _RELEASED and self._down_s is not None:
                held.append(seconds + microseconds / 1e6 - self._down_s)
        return held
