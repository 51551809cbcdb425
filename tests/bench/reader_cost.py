"""The reader's processor time and memory beside the recogniser's, in one process on one thread."""

import ctypes
import time
from pathlib import Path

import numpy as np

from airgist.analysis.reader.encoder import open_encoder
from airgist.analysis.reader.kinds import judge
from airgist.analysis.reader.punctuation import punctuate
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript
from airgist.recognition.catalogue import DEFAULT_MODEL, obtain_reader, open_engine
from tests.bench.processes import table
from tests.inputs import DATA, read_samples, run_pipeline, words_of


def resident_mb():
    ctypes.CDLL(None).malloc_trim(0)  # or what recognition has freed would be used unseen
    fields = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["VmRSS"].split()[0]) * 1024 / 1e6


def measured(work, *arguments):
    start_mb, start_s = resident_mb(), time.process_time()
    return work(*arguments), time.process_time() - start_s, resident_mb() - start_mb


def main():
    obtain_reader()
    engine, samples = open_engine(DEFAULT_MODEL, 1), read_samples(DATA / "audio/talk/klif.opus")
    records, recognition_s, _ = measured(run_pipeline, engine, samples)
    words = Transcript(words_of(records))
    texts = [" ".join(words.texts[first:stop]) for first, stop in sentences(words)]
    encoder, *opening = measured(open_encoder)
    vectors, *encoding = measured(encoder.encode, texts)
    costs = {
        "opening, once": opening,
        "vectors": encoding,
        "kinds": measured(judge, texts, vectors)[1:],
        "marks for every word": measured(punctuate, encoder, words.texts)[1:],
    }
    for n_words in (15_000, 150_000):
        n_times = n_words // len(words)
        costs[f"kinds of {n_words:,} words"] = measured(judge, texts * n_times, np.tile(vectors, (n_times, 1)))[1:]
    rows = ([name, f"{s:.3f}", f"{100 * s / recognition_s:.1f}", f"{mb:.0f}"] for name, (s, mb) in costs.items())
    table([f"{len(words)} words", "seconds", f"% of recognising them ({recognition_s:.1f} s)", "MB kept"], rows)


if __name__ == "__main__":
    main()
