"""Runs the pipeline over an audio file and gathers its records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.track import Piece
from airgist.core.text.segments import Segment
from airgist.pipeline.memory import Memory
from airgist.pipeline.pipeline import Pipeline
from airgist.pipeline.records import Advert, Record
from airgist.recognition.engine import Engine
from airgist_host.inputs.recording import Recording


class Lane(NamedTuple):
    """One of the signals of a file that are recognised apart."""

    track: int
    side: int


class Listening:
    """Feeds each lane of a file to a pipeline of its own."""

    def __init__(self, path: Path, engine: Engine, memory: Memory | None = None) -> None:
        """Only the first lane shares `memory`, since it has a single clock."""
        self._path, self._engine, self._memory = path, engine, memory
        self._lanes: dict[Lane, _LaneInProgress] = {}

    def fed(self, pieces: Iterable[Piece], on_progress: Callable[[float], None]) -> Iterator[Piece]:
        """Feed each piece and pass it on. At the end, the last windows may still be in the engine."""
        for piece in pieces:
            for side, samples in enumerate(piece.lanes):
                lane = self._lane(Lane(piece.track, side), piece.start)
                if piece.start > lane.end:
                    lane.gatherer.add(lane.pipeline.gap(piece.start - lane.end))
                lane.gatherer.add(lane.pipeline.feed(samples))
                lane.end = piece.end
            on_progress(max(lane.pipeline.checkpoint for lane in self._lanes.values()) / SAMPLE_RATE)
            yield piece
        for lane in self._lanes.values():
            lane.pipeline.close()

    @property
    def is_waiting(self) -> bool:
        return any(lane.pipeline.is_waiting for lane in self._lanes.values())

    def finish(self, earlier: Sequence[Recording] = ()) -> dict[Lane, Recording]:
        return {name: lane.gatherer.add(lane.pipeline.flush()).finish(earlier) for name, lane in self._lanes.items()}

    def _lane(self, name: Lane, start: int) -> "_LaneInProgress":
        if name not in self._lanes:
            pipeline = Pipeline(self._engine, start, memory=None if self._lanes else self._memory)
            self._lanes[name] = _LaneInProgress(pipeline, Gatherer(self._path), start)
        return self._lanes[name]


@dataclass
class _LaneInProgress:
    pipeline: Pipeline
    gatherer: "Gatherer"
    end: int  # of what it has been fed


class Gatherer:
    def __init__(self, path: Path) -> None:
        self.recording = Recording(path)
        self._sounds: list[Floats] = []
        self._adverts: dict[int, list[tuple[int, int]]] = {0: []}

    def add(self, records: Iterable[Record]) -> Self:
        for record in records:
            if isinstance(record, Segment):
                self.recording.segments.append(record)
            elif isinstance(record, Advert):
                self._adverts.setdefault(record.inputs_ago, []).append((record.start, record.end))
            else:
                self.recording.chunks.append(record._replace(words=[], sound=record.sound[:0].copy()))
                self._sounds.append(record.sound)
                for word in record.words:
                    self.recording.transcript.append(word)
        return self

    def finish(self, earlier: Sequence[Recording] = ()) -> Recording:
        """Return the recording. An advert first aired in one of the `earlier` recordings is labelled there too."""
        recording = self.recording
        recording.n_samples = recording.segments[-1].end
        recording.find_language()
        recording.sound = np.concatenate(self._sounds) if self._sounds else None
        for inputs_ago, spans in self._adverts.items():
            if inputs_ago <= len(earlier):
                [*earlier, recording][-1 - inputs_ago].label_adverts(spans)
        return recording
