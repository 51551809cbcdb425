"""Cuts continuous speech into windows short enough for a recogniser."""

from typing import NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist.audio.pauses import Activity, activity, best_cut
from airgist.core.clock import to_samples

LONGEST_WINDOW = to_samples(29.5)
# Ten seconds nearly always hold the end of a sentence, and a short window costs no more by the second.
_SHORTEST_WINDOW = to_samples(20)


class Window(NamedTuple):
    start: int
    samples: Floats
    activity: Activity

    @property
    def end(self) -> int:
        return self.start + len(self.samples)

    def part(self, start: int, end: int) -> "Window":
        """Positions count from the start of this window."""
        return Window(self.start + start, self.samples[start:end], self.activity.part(start, end))


class WindowCutter:
    def __init__(self, start: int) -> None:
        self._start = start
        self._blocks: list[Floats] = []
        self._n_held = 0

    def feed(self, samples: Floats) -> list[Window]:
        self._blocks.append(samples)
        self._n_held += len(samples)
        windows = []
        while self._n_held > LONGEST_WINDOW:
            windows.append(self._cut(at_pause=True))
        return windows

    def flush(self) -> list[Window]:
        return [self._cut(at_pause=False)] if self._n_held else []

    def _cut(self, at_pause: bool) -> Window:
        held = np.concatenate(self._blocks) if len(self._blocks) > 1 else self._blocks[0]
        window = Window(self._start, held[:LONGEST_WINDOW], activity(held[:LONGEST_WINDOW]))
        if at_pause:
            window = window.part(0, best_cut(window.activity, _SHORTEST_WINDOW, LONGEST_WINDOW - to_samples(0.4)))
        self._blocks = [held[len(window.samples) :]]
        self._start, self._n_held = window.end, len(self._blocks[0])
        return window
