"""The last hours of audio, in a form that can be searched. Its size is fixed when it is made.

The index has a clock of its own, which runs on from one input to the next and skips gaps.
"""

from typing import NamedTuple

import numpy as np

from airgist.audio import SAMPLE_RATE, Array, Flags, Floats
from airgist.audio.buffers import untouched
from airgist.audio.frames import FRAME_SAMPLES, Frames
from airgist.audio.repeats.comparison import BANDS, cells, compare
from airgist.audio.repeats.landmarks import Ints, LandmarkTable, peaks

CELL_SAMPLES = 2 * FRAME_SAMPLES
_LEAST_VOTES = 6
_MOST_CANDIDATES = 8
_NEAR_FRAMES = 2  # votes for lags this close are for one repeat
_VOTED_PERCENTILES = (5, 95)  # of the voters' times, which leaves out strays
_LANDMARK_FRAMES = 25  # from a landmark's first peak to its second, roughly
_END_FRAMES = 4  # a repeat that ends this near the window's end may go on,
_GOING_ON_FRAMES = 75  # and is then sought in this much of the next
_LEAST_SOUND_CELLS = 40  # 1.6 s; a voice can say a shorter phrase twice in much the same way
_LEAST_SOUND_CELLS_GOING_ON = 8  # of a repeat that goes on after a break, or from the window before
_SHORTEST_CELLS = 75  # 3 s, which is more than a pause in new talk over an old bed
_LONGEST_BREAK_CELLS = 15  # a crash of static; the pauses of new talk over an old bed lie further apart
_STEP_DB, _ZERO_DB = 0.6, -115  # cells are stored as bytes


class Match(NamedTuple):
    start: int  # samples from the start of the window
    end: int
    lag: int  # samples since it was last aired, on the index's clock
    n_airings: int  # this one included
    recognised: bool  # whether the earlier airing went to the recogniser


class RepeatIndex:
    def __init__(self, hours: float = 8) -> None:
        n_cells = round(hours * 3600 * SAMPLE_RATE / CELL_SAMPLES)
        self._cells = untouched((n_cells, BANDS.stop - BANDS.start), np.uint8)
        self._n_airings = untouched((n_cells,), np.uint8)
        self._recognised = untouched((n_cells,), bool)
        self._n_added = np.zeros((), np.int64)
        self._table = LandmarkTable()
        self._going_on: int | None = None  # the lag, in frames, of a repeat that may not be over

    @property
    def now(self) -> int:
        return int(self._n_added) * CELL_SAMPLES

    @property
    def oldest(self) -> int:
        return max(0, self.now - len(self._cells) * CELL_SAMPLES)

    def arrays(self) -> dict[str, Array]:
        """Return all its state, to be saved or overwritten."""
        own = {"cells": self._cells, "airings": self._n_airings, "recognised": self._recognised, "added": self._n_added}
        return own | vars(self._table)

    def forget_landmarks(self) -> None:
        """Give back their memory, once no more repeats will be sought."""
        self._table = LandmarkTable()

    def match_and_add(self, frames: Frames, recognised: bool, n_ignored: int = 0) -> list[Match]:
        """Find the repeats in the next window, in order of time, and remember it.

        None is sought in the last `n_ignored` samples.
        """
        at, bins = peaks(frames.spectrum_db)
        at = at + 2 * int(self._n_added)
        voters, lags = self._table.votes(at, bins)
        sources = (voters - lags) * FRAME_SAMPLES
        usable = (self.oldest <= sources) & (sources < self.now - n_ignored)
        matches = self._find(frames.mel_db, voters[usable] - 2 * int(self._n_added), lags[usable])
        self._table.add(at, bins)
        self._remember(cells(frames.mel_db), matches, recognised)
        ends_in_repeat = matches and matches[-1].end >= (frames.n - _END_FRAMES) * FRAME_SAMPLES
        self._going_on = matches[-1].lag // FRAME_SAMPLES if ends_in_repeat else None
        return matches

    def _find(self, mel_db: Floats, voters: Ints, lags: Ints) -> list[Match]:
        matches: list[Match] = []
        for _ in range(_MOST_CANDIDATES):
            ordered = np.sort(lags)
            counts = np.searchsorted(ordered, ordered + 1, "right") - np.searchsorted(ordered, ordered - 1)
            if not len(lags) or counts.max() < _LEAST_VOTES:
                break
            near = np.abs(lags - ordered[counts.argmax()]) <= _NEAR_FRAMES
            first, last = np.percentile(voters[near], _VOTED_PERCENTILES).astype(int)
            lag = float(lags[near].mean())
            found = self._verify(mel_db, {int(lag), int(lag) + 1}, first, last + _LANDMARK_FRAMES, _LEAST_SOUND_CELLS)
            matches += _new_parts(found, matches)
            for match in matches:
                near |= _holds(match, voters)
            voters, lags = voters[~near], lags[~near]
        if self._going_on and not any(match.start == 0 for match in matches):
            found = self._verify(mel_db, {self._going_on}, 0, _GOING_ON_FRAMES, _LEAST_SOUND_CELLS_GOING_ON)
            matches += _new_parts([match for match in found if match.start == 0], matches)
        return sorted(matches)

    def _verify(self, mel_db: Floats, lags: set[int], first: int, stop: int, least_sound: int) -> list[Match]:
        """Return the runs that are the same as `lag` frames earlier. Frames `first` to `stop` probably are."""
        tries = []
        for lag in lags:
            new = cells(mel_db[lag % 2 :])
            sources = int(self._n_added) - lag // 2 + np.arange(len(new))
            known = (sources >= self.oldest // CELL_SAMPLES) & (sources < self._n_added)
            likely = slice(max(first // 2, int(known.argmax()) if known.any() else 0), min(stop // 2, len(new)))
            if likely.stop - likely.start >= least_sound:
                sources %= len(self._cells)
                difference, sound = compare(new, self._cells[sources].astype(np.float32) * _STEP_DB + _ZERO_DB, likely)
                tries.append((float(np.median(difference[likely])), lag, (difference < 1) & known, sound, sources))
        if not tries:
            return []
        _, lag, same, sound, sources = min(tries, key=lambda tried: tried[:2])
        edges = np.flatnonzero(np.diff(same, prepend=False, append=False)).reshape(-1, 2)
        edges = edges[[sound[a:b].sum() >= _LEAST_SOUND_CELLS_GOING_ON for a, b in edges]]
        chains = np.split(edges, 1 + np.flatnonzero(edges[1:, 0] - edges[:-1, 1] > _LONGEST_BREAK_CELLS))
        return [
            Match(
                a * CELL_SAMPLES,
                len(mel_db) * FRAME_SAMPLES if b == len(same) else b * CELL_SAMPLES,
                lag * FRAME_SAMPLES,
                int(np.median(self._n_airings[sources[a:b]])) + 1,
                bool(self._recognised[sources[a:b]][sound[a:b]].all()),
            )
            for chain in chains
            if max((sound[a:b].sum() for a, b in chain), default=0) >= least_sound
            and (least_sound < _LEAST_SOUND_CELLS or chain[-1, 1] - chain[0, 0] >= _SHORTEST_CELLS)
            for a, b in chain.tolist()
        ]

    def _remember(self, new: Floats, matches: list[Match], recognised: bool) -> None:
        places = (self._n_added + np.arange(len(new))) % len(self._cells)
        self._cells[places] = np.clip((new - _ZERO_DB) / _STEP_DB + 0.5, 0, 255)
        self._recognised[places], self._n_airings[places] = recognised, 1
        for match in matches:
            self._n_airings[places[match.start // CELL_SAMPLES : match.end // CELL_SAMPLES]] = min(match.n_airings, 255)
        self._n_added += len(new)


def _holds(match: Match, frames: Ints) -> Flags:
    return (frames * FRAME_SAMPLES >= match.start) & (frames * FRAME_SAMPLES < match.end)


def _new_parts(found: list[Match], taken: list[Match]) -> list[Match]:
    """Return each match, less what earlier ones cover. Of a match cut in two, the longer part is kept."""
    parts = []
    for match in found:
        for other in taken:
            if other.start < match.end and match.start < other.end:
                before, after = match._replace(end=other.start), match._replace(start=other.end)
                match = max(before, after, key=lambda part: part.end - part.start)
        if match.end > match.start:
            parts.append(match)
    return parts
