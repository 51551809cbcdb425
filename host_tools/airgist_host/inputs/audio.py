"""Runs the pipeline over an audio file and gathers its records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.track import Piece
from airgist.audio.voices.cast import Cast
from airgist.core.text.segments import Segment, tidy
from airgist.core.text.words import CALLER, Transcript
from airgist.pipeline.memory import Memory
from airgist.pipeline.pipeline import Pipeline
from airgist.pipeline.records import Output
from airgist.pipeline.turns import Diariser
from airgist.recognition.engine import Engine
from airgist.recognition.voices.encoder import VoiceEncoder
from airgist_host.inputs.recording import Recording


class Lane(NamedTuple):
    """A lane is one of a file's signals, each of which is recognised apart."""

    track: int
    side: int


class FileRecognition:
    """Feeds each lane of a file to a pipeline of its own."""

    def __init__(
        self,
        path: Path,
        engine: Engine,
        analyst: Analyst,
        memory: Memory | None = None,
        voices: VoiceEncoder | None = None,
    ) -> None:
        """Only the first lane shares `memory`, since it has a single clock."""
        self._path, self._engine, self._analyst, self._memory = path, engine, analyst, memory
        self._voices, self._letters = voices, dict[str, int]()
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

    def gather(self) -> None:
        """Take in the windows that the engine has finished since, so that their samples are let go."""
        for lane in self._lanes.values():
            lane.gatherer.add(lane.pipeline.release())

    @property
    def is_waiting(self) -> bool:
        return any(lane.pipeline.is_waiting for lane in self._lanes.values())

    def finish(self) -> dict[Lane, Recording]:
        return {name: lane.gatherer.add(lane.pipeline.flush()).finish() for name, lane in self._lanes.items()}

    def _lane(self, name: Lane, start: int) -> "_LaneInProgress":
        if name not in self._lanes:
            memory = None if self._lanes else self._memory
            diariser = Diariser(self._voices, Cast(self._letters)) if self._voices else None
            pipeline = Pipeline(
                self._engine, start, memory=memory, punctuate=self._analyst.punctuate, diariser=diariser
            )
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

    def add(self, records: Iterable[Output]) -> Self:
        for record in records:
            if isinstance(record, Segment):
                self.recording.segments.append(record)
            else:
                self.recording.chunks.append(record._replace(words=[], sound=record.sound[:0].copy()))
                self._sounds.append(record.sound)
                for word in record.words:
                    self.recording.transcript.append(word)
        return self

    def finish(self) -> Recording:
        recording = self.recording
        recording.segments = tidy(recording.segments)
        recording.n_samples = recording.segments[-1].end
        recording.find_language()
        _settle_callers(recording.transcript)
        recording.sound = np.concatenate(self._sounds) if self._sounds else None
        return recording


def _settle_callers(words: Transcript) -> None:
    """Make each voice a caller throughout or not at all. Its first few words may have been too few to tell by."""
    leads = Counter[str]()
    for speaker, flags in zip(words.speakers, words.flags, strict=True):
        leads[speaker] += 1 if flags & CALLER else -1
    for i, speaker in enumerate(words.speakers):
        words.flags[i] = words.flags[i] | CALLER if leads[speaker] > 0 else words.flags[i] & ~CALLER
