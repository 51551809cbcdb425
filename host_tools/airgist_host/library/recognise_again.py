"""Recognises a span of the library's audio again."""

from airgist.audio.partition.partitioner import AllSpeech
from airgist.pipeline.pipeline import Pipeline
from airgist.pipeline.records import Chunk
from airgist.recognition.engine import Engine
from airgist_host.library.indexing import index_span
from airgist_host.library.library import Library
from airgist_host.library.sound import clip


def recognise_again(library: Library, engine: Engine, run: str, start: int, end: int) -> None:
    """As speech, whatever it was labelled."""
    pipeline = Pipeline(engine, start, partitioner=AllSpeech)
    records = [record for block in clip(library, run, start, end) for record in pipeline.feed(block)] + pipeline.flush()
    chunks = [record.packed() for record in records if isinstance(record, Chunk)]
    library.note({"type": "again", "run": run, "start": start, "end": end, "chunks": chunks})
    index_span(library, run, start, end)
