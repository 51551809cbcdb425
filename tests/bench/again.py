"""Measures "Recognise again" on audio labelled as music: `python -m tests.bench.again [MODEL]`.

It prints the words found in songs, and the word errors in read speech laid over a song.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from airgist.core.units import to_samples
from airgist.recognition.catalogue import DEFAULT_MODEL, open_engine
from airgist_host.library.changes.recognise_again import recognise_again
from airgist_host.library.runs.passages import read_span
from airgist_models.radio.effects import mix
from tests.desktop.written import empty_library, record
from tests.inputs import DATA, error_rate, read_samples

EXCERPT = slice(to_samples(40), to_samples(65))
FIRST_UNTUNED_SONG = 9  # the threshold was chosen on those before it
SPEECH_ABOVE_DB = 6


def recovered(engine, samples):
    with tempfile.TemporaryDirectory() as folder:
        library = empty_library(Path(folder))
        run = record(library, "2027-01-10T12:00Z", samples.astype(np.float32), [], [[0, len(samples), "music", False]])
        recognise_again(library, lambda language: engine, run, 0, len(samples))
        return read_span(library, run, 0, len(samples)).transcript.texts


def main(model=DEFAULT_MODEL):
    engine = open_engine(model, 1)
    songs = [read_samples(path)[EXCERPT] for path in sorted(DATA.glob("audio/music/sung/*.opus"))[FIRST_UNTUNED_SONG:]]
    print(f"words in {len(songs)} songs of 25 s:", [len(recovered(engine, song)) for song in songs], flush=True)
    said, found = [], []
    for path, song in zip(sorted(DATA.glob("audio/read/*.flac"))[1::3], songs, strict=False):
        speech = read_samples(path)
        said.append(path.with_suffix(".txt").read_text())
        found.append(" ".join(recovered(engine, mix(speech, np.resize(song, len(speech)), SPEECH_ABOVE_DB))))
    errors = error_rate(" ".join(said), " ".join(found))
    print(f"speech over a song: {sum(map(bool, found))} of {len(found)} clips recovered, {errors:.1%} word errors")


if __name__ == "__main__":
    main(*sys.argv[1:])
