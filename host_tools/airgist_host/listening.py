"""Runs the pipeline over an audio file and gathers its records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.core.segments import Segment
from airgist.pipeline import Pipeline
from airgist.pipeline.records import Advert, Record
from airgist_host.recording import Recording


def listen(
    path: Path, audio: AudioFile, pipeline: Pipeline, on_progress: Callable[[float], None], earlier: Sequence[Recording]
) -> Recording:
    def records() -> Iterator[Record]:
        for block in audio.blocks():
            yield from pipeline.feed(block)
            on_progress(pipeline.checkpoint / SAMPLE_RATE)
        yield from pipeline.flush()

    recording = gather(path, records(), earlier)
    recording.fault = audio.fault
    return recording


def gather(path: Path, records: Iterable[Record], earlier: Sequence[Recording] = ()) -> Recording:
    """An advert that was first aired in one of the `earlier` recordings is labelled there too."""
    recording, sounds = Recording(path), []
    adverts: dict[int, list[tuple[int, int]]] = {0: []}
    for record in records:
        if isinstance(record, Segment):
            recording.segments.append(record)
        elif isinstance(record, Advert):
            adverts.setdefault(record.inputs_ago, []).append((record.start, record.end))
        else:
            recording.chunks.append(record._replace(words=[], sound=record.sound[:0].copy()))
            sounds.append(record.sound)
            for word in record.words:
                recording.transcript.append(word)
    recording.n_samples = recording.segments[-1].end
    recording.sound = np.concatenate(sounds) if sounds else None
    for inputs_ago, spans in adverts.items():
        if inputs_ago <= len(earlier):
            [*earlier, recording][-1 - inputs_ago].label_adverts(spans)
    return recording
