"""What partition and fingerprints cost beside recognition, and what passing over music saves."""

import tempfile
import time
from itertools import chain
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.audio.partition.partitioner import Partitioner
from airgist.audio.repeats.index import RepeatIndex
from airgist.audio.windows import WindowCutter
from tests.bench import corpus
from tests.bench.processes import summarize, table

HALF_HOUR = 1800 * SAMPLE_RATE


def front_and_engine_seconds(samples):
    engine, cutter, index = corpus.engine(), WindowCutter(0, Partitioner()), RepeatIndex()
    start, recognising = time.process_time(), 0.0
    for block in np.array_split(samples, len(samples) // (2 * SAMPLE_RATE)):
        for stretch in cutter.feed(block):
            index.match_and_add(stretch.frames, stretch.spoken)
            before = time.process_time()
            engine.submit(stretch.window.start, stretch.window.samples)
            recognising += time.process_time() - before
    return time.process_time() - start - recognising, recognising


def whole_process_seconds(samples):
    with tempfile.TemporaryDirectory() as folder:
        write_audio(Path(folder) / "hour.flac", samples, "flac")
        return summarize([Path(folder) / "hour.flac"]).seconds


def main():
    talk = np.concatenate([corpus.samples_of(path) for path in corpus.recordings("news/*.opus")])[: 2 * HALF_HOUR]
    music = np.concatenate([corpus.samples_of(path) for path in corpus.recordings("music/*/*.opus")[::2]])
    halves = zip(np.split(talk[:HALF_HOUR], 6), np.split(np.resize(music, HALF_HOUR), 6), strict=True)
    front, recognising = front_and_engine_seconds(talk[: HALF_HOUR // 2])
    mixed, plain = whole_process_seconds(np.concatenate(list(chain(*halves)))), whole_process_seconds(talk)
    rows = [
        ["partition, cutting and fingerprints", f"{front:.2f}", f"{recognising:.1f}", f"{front / recognising:.1%}"],
        ["an hour that is half music", f"{mixed:.1f}", f"{plain:.1f}", f"{mixed / plain:.1%}"],
    ]
    table(["cost of", "seconds", "against", "share"], rows)


if __name__ == "__main__":
    main()
