"""Runs the pipeline over an audio file and gathers its records."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.core.segments import Segment
from airgist.pipeline import Pipeline, Record
from airgist.recognition.engine import Engine
from airgist_host.recording import Recording


def listen(path: Path, audio: AudioFile, engine: Engine, on_progress: Callable[[float], None]) -> Recording:
    pipeline = Pipeline(engine)
    recording = Recording(path, model=engine.name)

    def records() -> Iterator[Record]:
        for block in audio.blocks():
            yield from pipeline.feed(block)
            on_progress(pipeline.checkpoint / SAMPLE_RATE)
        yield from pipeline.flush()

    levels = []
    for record in records():
        if isinstance(record, Segment):
            recording.segments.append(record)
        else:
            levels.append(record.level)
            for word in record.words:
                recording.transcript.append(word)
    if levels:
        recording.level_dbfs = round(median(level.dbfs for level in levels), 1)
        recording.clipped = round(fmean(level.clipped for level in levels), 4)
    recording.n_samples, recording.fault = pipeline.checkpoint, audio.fault
    return recording
