"""Runs the pipeline over an audio file and gathers its records."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.core.segments import Segment, flag_adverts, tidy, with_adverts
from airgist.pipeline import Pipeline
from airgist.pipeline.records import Advert, Record
from airgist_host.recording import Recording


def listen(path: Path, audio: AudioFile, pipeline: Pipeline, on_progress: Callable[[float], None]) -> Recording:
    def records() -> Iterator[Record]:
        for block in audio.blocks():
            yield from pipeline.feed(block)
            on_progress(pipeline.checkpoint / SAMPLE_RATE)
        yield from pipeline.flush()

    recording = gather(path, records())
    recording.fault = audio.fault
    return recording


def gather(path: Path, records: Iterable[Record]) -> Recording:
    recording = Recording(path)
    segments: list[Segment] = []
    adverts: list[tuple[int, int]] = []
    for record in records:
        if isinstance(record, Segment):
            segments.append(record)
        elif isinstance(record, Advert):
            adverts.append(record)
        else:
            recording.chunks.append(record._replace(words=[]))
            for word in record.words:
                recording.transcript.append(word)
    recording.segments = tidy(with_adverts(segments, adverts))
    recording.n_samples = recording.segments[-1].end
    flag_adverts(recording.transcript, recording.segments)
    return recording
