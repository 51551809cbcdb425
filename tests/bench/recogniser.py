"""airgist against faster-whisper with the same weights, whole process against whole process."""

import argparse
from pathlib import Path

import jiwer

from airgist.recognition.catalogue import DEFAULT_MODEL, obtain
from tests.bench.peers import faster_whisper
from tests.bench.processes import summarize, table
from tests.inputs import DATA, normalise


def errors(run):
    """Word errors and reference words, over the files that have a reference beside them."""
    pairs = [
        (reference.read_text(), result.get("text") or " ".join(word["text"] for word in result["words"]))
        for result in run.results
        if (reference := Path(result["file"]).with_suffix(".txt")).exists()
    ]
    counts = jiwer.process_words(*([normalise(text) for text in side] for side in zip(*pairs, strict=True)))
    return counts.substitutions + counts.deletions + counts.insertions, sum(map(len, counts.references))


def percent(*counts):
    return f"{100 * sum(wrong for wrong, _ in counts) / sum(total for _, total in counts):.2f}"


def rows(sets, model, n_threads):
    pooled = [], []
    for name, files in sets.items():
        runs = (
            summarize(files, "--model", model, n_threads=n_threads),
            faster_whisper(files, model, n_threads),
        )
        minutes = sum(result["duration"] for result in runs[0].results) / 60
        for counts, run in zip(pooled, runs, strict=True):
            counts.append(errors(run))
        yield [
            f"{name}, {minutes:.0f} min",
            f"{runs[1].seconds / runs[0].seconds:.1f}×",
            *(f"{run.seconds:.1f}" for run in runs),
            *(f"{run.peak_mb:.0f}" for run in runs),
            *(percent(counts[-1]) for counts in pooled),
        ]
    yield ["pooled", *[""] * 5, *(percent(*counts) for counts in pooled)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--stories", type=int, help="use only the first so many news stories")
    arguments = parser.parse_args()
    obtain(arguments.model)
    audio = DATA / "audio"
    sets = {
        "news": sorted(audio.glob("news/*.opus"))[: arguments.stories],
        "natural pace": sorted([*audio.glob("read/*.flac"), *audio.glob("programmes/newscast*")]),
    }
    header = ["set", "speed", "seconds", "peer's", "peak MB", "peer's", "word errors, %", "peer's"]
    table(header, rows(sets, arguments.model, arguments.threads))


if __name__ == "__main__":
    main()
