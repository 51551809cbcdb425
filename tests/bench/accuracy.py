"""airgist's word errors against those of the original model in floats, given the windows that airgist cut.

The tuning heard none of these recordings. The original's words are cached, so a second run takes a fifth of the time.
"""

import argparse
import json
import tempfile
import zlib
from pathlib import Path

import numpy as np

from airgist.recognition.catalogue import DEFAULT_MODEL
from airgist_models.radio.effects import at_level
from airgist_models.radio.programme import Clip
from tests.bench import corpus
from tests.bench.peers import run_peer
from tests.bench.processes import table
from tests.bench.recogniser import percent, word_errors
from tests.inputs import run_pipeline, text_of

CONDITIONS = {
    "noise": corpus.CONDITIONS["AM, 5 dB"],
    "music": corpus.CONDITIONS["over music"],
    "fast": corpus.CONDITIONS["fast"],
    "clipped": lambda samples, _: np.clip(samples, *np.percentile(samples, [5, 95])),
}


class FirstTries:
    """An engine that passes windows on to the real one, and keeps those that are not retries, with their words."""

    def __init__(self, model):
        self._engine, self.name = corpus.engine(model), model
        self.windows, self.hypotheses = {}, {}

    def submit(self, job, samples, names):
        if not job.n_splits:
            self.windows[job] = samples
        return self._kept(self._engine.submit(job, samples, names))

    def drain(self):
        return self._kept(self._engine.drain())

    def texts(self):
        """Return each window's text, or None where decoding had to be stopped."""
        hypotheses = map(self.hypotheses.get, self.windows)
        return [" ".join(word.text for word in h.words) if h.complete else None for h in hypotheses]

    def _kept(self, finished):
        self.hypotheses |= finished
        return finished


def clip_of(path):
    return Clip(corpus.samples_of(path), path.with_suffix(".txt").read_text())


def clips_of(name):
    """Return the calls, or else three readers, three news stories and three parts of calls under a condition."""
    calls, news = corpus.recordings("calls/*.opus"), corpus.recordings("news/*.opus")
    if name == "calls":
        return list(map(clip_of, calls))
    readers = [clip_of(path) for r in (1998, 2609, 3331) for path in corpus.recordings(f"read/{r}-*.flac")]
    i = list(CONDITIONS).index(name)
    rng = np.random.default_rng(i)
    clips = corpus.joined(readers), *map(clip_of, news[3 * i : 3 * i + 3] + calls[i % 3 :: 3])
    return [Clip(np.float32(CONDITIONS[name](at_level(samples, -23), rng)), text) for samples, text in clips]


def originals(model, windows):
    cached = corpus.CACHE / f"original {model}"
    cached.mkdir(exist_ok=True)
    paths = [cached / f"{zlib.crc32(window.tobytes()):08x}.json" for window in windows]
    if missing := {path: window for path, window in zip(paths, windows, strict=True) if not path.exists()}:
        with tempfile.TemporaryDirectory() as folder:
            np.savez(file := Path(folder, "windows.npz"), *missing.values())
            for path, text in zip(missing, run_peer("original", [file], model).results[0]["texts"], strict=True):
                path.write_text(json.dumps(text))
    return [json.loads(path.read_text()) for path in paths]


def compare(model, clips):
    """Return the errors of airgist, of its first tries alone, and of the original.

    Where a first try or the original loops, it gets the other's words for that window.
    """
    pairs = []
    for samples, reference in clips:
        engine = FirstTries(model)
        text = text_of(run_pipeline(engine, samples))
        first, original = engine.texts(), originals(model, list(engine.windows.values()))
        pairs.append([(reference, each) for each in (text, _filled(first, original), _filled(original, first))])
    return [word_errors(side) for side in zip(*pairs, strict=True)]


def _filled(texts, others):
    return " ".join((other or "") if text is None else text for text, other in zip(texts, others, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--sets", nargs="+", choices=["calls", *CONDITIONS], default=["calls", *CONDITIONS])
    arguments = parser.parse_args()
    results = {name: compare(arguments.model, clips_of(name)) for name in arguments.sets}
    results["pooled"] = np.sum(list(results.values()), axis=0)

    def row(name, own, first, original):
        differences = (f"{100 * (side[0] - original[0]) / original[1]:+.2f}" for side in (own, first))
        return [name, own[1], percent(own), percent(original), *differences]

    header = ["set", "words", "word errors, %", "the original's", "difference", "with no retries"]
    table(header, (row(name, *sides) for name, sides in results.items()))


if __name__ == "__main__":
    main()
