"""Puts a desktop recording into the library as a run of its own."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.files import AudioFile
from airgist.card.capture import SEGMENT_SAMPLES, SegmentWriter
from airgist.card.layout import REEL_SAMPLES, Card, Place
from airgist.pipeline.pipeline import Pipeline
from airgist.pipeline.records import Advert, Record, step_record
from airgist.recognition.engine import Engine
from airgist_host.library.library import Library
from airgist_host.library.retention import ADDED


def run_of(path: Path) -> str:
    """From its content, so that the same recording is never there twice."""
    with path.open("rb") as file:
        return f"000000-{hashlib.file_digest(file, 'sha256').hexdigest()[:8]}"


def add(
    library: Library,
    audio: AudioFile,
    run: str,
    engine: Engine,
    start_ms: int,
    known: bool,
    station: str,
    on_progress: Callable[[float], None],
) -> None:
    """It is made in a folder apart, and moved in with its first reel last: a run with no first reel is unfinished."""
    card = Card(library.root / f"adding-{run}")
    shutil.rmtree(card.root, ignore_errors=True)
    pipeline, done = Pipeline(engine, deadline_s=300), 0

    def write(records: list[Record]) -> int:
        if records:
            adverts = [[run, r.start, r.end] for r in records if isinstance(r, Advert)]
            step = step_record(run, done, pipeline.checkpoint, records, adverts)
            card.append(card.reel_at(Place(run, min(done, pipeline.checkpoint - 1))).words_log, step)
        on_progress(pipeline.checkpoint / SAMPLE_RATE)
        return pipeline.checkpoint

    try:
        for block in _stored(card, run, audio, start_ms, known, station):
            done = write(pipeline.feed(block))
        write(pipeline.flush())
        for reel in reversed(card.reels()):
            (reel.path / ADDED).touch()
            shutil.rmtree(library.root / "reels" / reel.name, ignore_errors=True)
            library.card.disk.rename(reel.path, library.root / "reels" / reel.name)
    finally:
        shutil.rmtree(card.root, ignore_errors=True)


def _stored(card: Card, run: str, audio: AudioFile, start_ms: int, known: bool, station: str) -> Iterator[Floats]:
    """Its blocks, each once it is in a segment."""
    position, segment = 0, None
    for block in audio.blocks():
        while len(block):
            if position % REEL_SAMPLES == 0:
                elapsed_ms = 1000 * position // SAMPLE_RATE
                clock = {
                    "at": position,
                    "utc_ms": start_ms + elapsed_ms,
                    "trusted": known,
                    "boot": run,
                    "uptime_ms": elapsed_ms,
                }
                card.append(
                    card.reel_at(Place(run, position)).capture_log, {"type": "clock", "station": station} | clock
                )
            segment = segment or SegmentWriter(card, Place(run, position))
            part, block = block[: SEGMENT_SAMPLES - segment.n_samples], block[SEGMENT_SAMPLES - segment.n_samples :]
            segment.add(part)
            position += len(part)
            if segment.n_samples == SEGMENT_SAMPLES:
                segment.seal()
                segment = None
            yield part
    if segment:
        segment.seal()
