"""Finds the holes in a window's words: stretches where someone surely speaks, and no word accounts for it."""

import numpy as np

from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.windows import Stretch
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import Word
from airgist.core.units import to_samples
from airgist.recognition.guards import longest_saying

_FLOOR_AND_PEAK = (5, 95)  # percentiles of a window's level
_ABOVE_FLOOR_DB = 8  # hum has a pitch too, but stays at the floor
_BELOW_PEAK_DB = 25  # a quiet caller is within this of the studio, and an echo is not
_LEAST_VOICE_FRAMES = 20  # 0.4 s of vowels is two or three words; less is a breath, a laugh or an "um"
_SHORTEST_HOLE = to_samples(0.7)
_LONGEST_PAUSE_FRAMES = 100  # a longer silence parts two holes
_CONSONANTS = to_samples(0.4)  # how far speech reaches beyond its first and last vowels
_WORD_MARGIN = to_samples(0.2)  # by which a word's times may be out


class Voice:
    """The frames of a window that are loud enough, have a pitch, and are speech by the partitioner's sure word."""

    def __init__(self, stretch: Stretch) -> None:
        level_db = stretch.frames.mel_db.max(axis=1)
        floor_db, peak_db = np.percentile(level_db, _FLOOR_AND_PEAK)
        loud = level_db > max(floor_db + _ABOVE_FLOOR_DB, peak_db - _BELOW_PEAK_DB)
        mask = loud & (stretch.frames.pitch_hz > 0) & stretch.labels.surely_spoken
        self._positions = stretch.window.start + np.flatnonzero(mask) * FRAME_SAMPLES

    def holes(self, within: SampleSpan, words: list[Word]) -> list[SampleSpan]:
        """Return the holes that its words leave in a span."""
        starts = [within.start, *(word.end for word in words)]
        ends = [*(word.start for word in words), within.end]
        # Alignment can give a slow word's last syllables to the mark after it.
        said_by = [within.start, *(word.start + longest_saying(word.text) for word in words)]
        return [
            hole
            for start, end, earliest in zip(starts, ends, said_by, strict=True)
            if end - start >= _SHORTEST_HOLE
            for hole in self._holes_between(start, end, max(start + _WORD_MARGIN, earliest))
        ]

    def _holes_between(self, start: int, end: int, earliest: int) -> list[SampleSpan]:
        first, stop = np.searchsorted(self._positions, [earliest, end - _WORD_MARGIN])
        positions = self._positions[first:stop]
        runs = np.split(positions, 1 + np.flatnonzero(np.diff(positions) > _LONGEST_PAUSE_FRAMES * FRAME_SAMPLES))
        return [
            SampleSpan(max(start, int(run[0]) - _CONSONANTS), min(end, int(run[-1]) + _CONSONANTS))
            for run in runs
            if len(run) >= _LEAST_VOICE_FRAMES
        ]
