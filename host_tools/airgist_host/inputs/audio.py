"""Runs the pipeline over an audio file and gathers its records."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.files import AudioFile
from airgist.core.text.segments import Segment
from airgist.pipeline.pipeline import Pipeline
from airgist.pipeline.records import Advert, Record
from airgist_host.inputs.recording import Recording


class Listening:
    """An input that has all been fed, and whose last windows may still be in the engine."""

    def __init__(self, path: Path, audio: AudioFile, pipeline: Pipeline, on_progress: Callable[[float], None]) -> None:
        self.pipeline = pipeline
        self._gatherer = Gatherer(path)
        for block in audio.blocks():
            self._gatherer.add(pipeline.feed(block))
            on_progress(pipeline.checkpoint / SAMPLE_RATE)
        pipeline.close()
        self._gatherer.recording.fault = audio.fault

    def finish(self, earlier: Sequence[Recording]) -> Recording:
        self._gatherer.add(self.pipeline.flush())
        return self._gatherer.finish(earlier)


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
        """An advert that was first aired in one of the `earlier` recordings is labelled there too."""
        recording = self.recording
        recording.n_samples = recording.segments[-1].end
        by_language = Counter[str]()
        for chunk in recording.chunks:
            by_language[chunk.language] += chunk.end - chunk.start
        recording.language = max(by_language, key=by_language.__getitem__, default=recording.language)
        recording.sound = np.concatenate(self._sounds) if self._sounds else None
        for inputs_ago, spans in self._adverts.items():
            if inputs_ago <= len(earlier):
                [*earlier, recording][-1 - inputs_ago].label_adverts(spans)
        return recording
