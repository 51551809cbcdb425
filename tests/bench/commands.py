"""Every command from a cold process, on a small input and on ten times the usual one."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.card.layout import Card
from tests.bench import corpus
from tests.bench.cards import Unsynced, write_days
from tests.bench.processes import measure, table
from tests.bench.ranking_time import words_of
from tests.bench.texts import documents

COMMANDS = [
    "--help",
    "summarize {audio}",
    "transcribe {audio} --out {out}",
    "summarize {text}",
    "summarize --digest {text}",
    "add {audio} --library {added}",
    "evaluate words {text} {text}",
    "evaluate summaries {documents}",
    "train {documents} --out {weights}",
    "pull {card} --library {library}",
    "search flood --library {library}",
    "mentions Obama --library {library}",
    "digest --library {library}",
    "export {out}.html --library {library}",
    "export {out}.csv --library {library}",
    "export {out}.mp3 --library {library}",
    "models --list",
]
SIZES = {
    "10 s, 500 words, 3 documents, an hour's card": (10, 500, 3, 1),
    "50 min, 50,000 words, 300 documents, ten days' card": (3000, 50_000, 300, 240),
}


def inputs(folder, seconds, n_words, n_documents, n_hours):
    paths = {name: folder / name for name in ("added", "weights", "card", "library", "out")}
    paths |= {"audio": folder / "a.flac", "text": folder / "a.txt", "documents": folder / "a.jsonl"}
    talk = np.concatenate([corpus.samples_of(path) for path in corpus.recordings("news/*.opus")[:12]])
    write_audio(paths["audio"], talk[: seconds * SAMPLE_RATE], "flac")
    paths["text"].write_text(words_of("cnn-background", n_words))
    paths["documents"].write_text("\n".join(map(json.dumps, documents("cnn-dev", n_documents))))
    card, n_days = Card(paths["card"], Unsynced()), max(1, n_hours // 24)
    write_days(card, range(n_days - 1), n_days)
    write_days(card, [n_days - 1], n_days, has_audio=True, n_hours=min(24, n_hours))
    return paths


def main():
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        given = [inputs(Path(folder), *size) for folder, size in zip((small, large), SIZES.values(), strict=True)]

        def cell(command, paths):
            run = measure([sys.executable, "-m", "airgist_host", *command.format(**paths).split()], 2, as_json=False)
            return f"{run.seconds:.2f} s, {run.peak_mb:.0f} MB"

        def name(command):
            return " ".join(
                word.replace("{", "").replace("}", "") for word in command.partition(" --library")[0].split()
            )

        table(["`airgist`", *SIZES], ([f"`{name(c)}`", *(cell(c, paths) for paths in given)] for c in COMMANDS))


if __name__ == "__main__":
    main()
