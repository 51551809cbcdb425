"""Cuts the labelled stream into windows of at most 30 s, each all to be recognised or all to be passed over."""

from typing import NamedTuple

import numpy as np

from airgist.audio import Flags, Floats
from airgist.audio.frames import FRAME_SAMPLES, Analyser, Frames
from airgist.audio.partition.partitioner import Labels, Partitioner
from airgist.audio.pauses import Activity, activity, best_cut
from airgist.core.text.segments import KINDS, TELEPHONE
from airgist.core.units import to_samples

_LONGEST = 1474  # frames: 29.5 s
_SHORTEST = 1000  # the ten seconds after this nearly always hold the end of a sentence
_MARGIN = 24  # kept on each side of speech, since the partition's edges are not exact
_LONGEST_BRIDGED = 150  # a shorter break is recognised with the speech around it
_SEAM = 50  # how far from a change of band the pause between the speakers is sought
_LOOK_AHEAD = _LONGEST_BRIDGED + 2 * _MARGIN
_SHORTEST_REST = to_samples(4)  # after a cut, so that no scrap is left at the end
_CUT_MARGIN = to_samples(0.4)  # half of the sound by which a cut is judged
LONGEST_WINDOW = _LONGEST * FRAME_SAMPLES
GRID_SAMPLES = 2 * FRAME_SAMPLES  # cuts fall on the repeat index's cells


class Window(NamedTuple):
    start: int
    samples: Floats
    activity: Activity

    @property
    def end(self) -> int:
        return self.start + len(self.samples)

    def part(self, start: int, end: int) -> "Window":
        """Return the part between two positions, which count from the start of this window."""
        return Window(self.start + start, self.samples[start:end], self.activity.part(start, end))


class Stretch(NamedTuple):
    """A window, with what was found out on the way to cutting it."""

    window: Window
    frames: Frames
    labels: Labels
    spoken: bool
    telephone: bool


class WindowCutter:
    """A cutter turns one unbroken signal into stretches. After `flush` it is spent."""

    def __init__(self, start: int, partitioner: Partitioner) -> None:
        self._start = start
        self._analyser = Analyser()
        self._partitioner = partitioner
        self._samples: list[Floats] = []
        self._frames: list[Frames] = []
        self._labels: list[Labels] = []

    def feed(self, samples: Floats) -> list[Stretch]:
        self._samples.append(samples)
        self._take(self._analyser.feed(samples))
        stretches = []
        while sum(len(labels.kinds) for labels in self._labels) >= _LONGEST + _LOOK_AHEAD:
            stretches.append(self._cut())
        return stretches

    def flush(self) -> list[Stretch]:
        self._take(self._analyser.flush())
        self._labels.append(self._partitioner.flush())
        stretches = []
        while any(map(len, self._samples)):
            stretches.append(self._cut())
        return stretches

    def _take(self, blocks: list[Frames]) -> None:
        self._frames += blocks
        self._labels += map(self._partitioner.feed, blocks)

    def _cut(self) -> Stretch:
        samples, frames = np.concatenate(self._samples), Frames.join(self._frames)
        labels = Labels.join(self._labels).cut(0, frames.n)
        ahead = labels.cut(0, _LONGEST + _LOOK_AHEAD)
        wanted = _to_recognise(ahead)
        stop = _first(wanted != wanted[0], frames.n)
        stop += stop % 2
        window = Window(self._start, samples, activity(samples[: min(stop, _LONGEST) * FRAME_SAMPLES]))
        end = min(stop, _LONGEST) * FRAME_SAMPLES
        if wanted[0] and (change := _band_change(ahead.cut(0, min(stop, _LONGEST)))):
            end = best_cut(window.activity, (change - _SEAM) * FRAME_SAMPLES, (change + _SEAM) * FRAME_SAMPLES)
        elif wanted[0] and stop > _LONGEST:
            latest = min(LONGEST_WINDOW, stop * FRAME_SAMPLES - _SHORTEST_REST)
            end = best_cut(window.activity, _SHORTEST * FRAME_SAMPLES, latest - _CUT_MARGIN)
        end += -end % GRID_SAMPLES
        n_frames = end // FRAME_SAMPLES
        self._samples, self._frames, self._labels = [samples[end:]], [frames.cut(n_frames)], [labels.cut(n_frames)]
        self._start += end
        labels = labels.cut(0, n_frames)
        telephone = 2 * np.count_nonzero(labels.kinds == KINDS.index(TELEPHONE)) > np.count_nonzero(labels.spoken)
        spoken = bool(wanted[0] and labels.speech_mask.any())
        return Stretch(window.part(0, end), frames.cut(0, n_frames), labels, spoken, bool(telephone))


def _to_recognise(labels: Labels) -> Flags:
    """Flag the speech, with its margins and its short breaks, even one at either end of what is held."""
    spoken = np.flatnonzero(labels.speech_mask)
    wanted = np.full(len(labels.kinds), len(spoken) > 0)
    edges = np.concatenate([[-_MARGIN], spoken, [len(wanted) + _MARGIN]])
    for i in np.flatnonzero(np.diff(edges) > _LONGEST_BRIDGED):
        wanted[edges[i] + _MARGIN : edges[i + 1] - _MARGIN] = False
    return wanted


def _band_change(labels: Labels) -> int | None:
    """Return the first frame, not near either end, at which talk passes to or from the telephone."""
    spoken = np.flatnonzero(labels.spoken)
    on_telephone = labels.kinds[spoken] == KINDS.index(TELEPHONE)
    changes = spoken[1:][on_telephone[1:] != on_telephone[:-1]]
    changes = changes[(changes > 3 * _SEAM) & (changes < len(labels.kinds) - 2 * _SEAM)]
    return int(changes[0]) if len(changes) else None


def _first(flags: Flags, otherwise: int) -> int:
    return int(flags.argmax()) if flags.any() else otherwise
