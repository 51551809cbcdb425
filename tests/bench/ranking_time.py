"""Whole-process time and memory of each method on long and awkward text."""

import re
import tempfile
from pathlib import Path

from airgist.analysis.ranking.ranker import METHODS
from tests.bench.processes import summarize, table
from tests.bench.texts import documents


def words_of(name, n_words):
    return " ".join(" ".join(s for document in documents(name, 1500) for s in document["sentences"]).split()[:n_words])


def main():
    story = " ".join((" ".join(documents("meetings")[-1]["sentences"]).split() * 4)[:28_000])
    texts = {
        "a day, 150,000 words": words_of("cnn-background", 150_000),
        "one subject for three hours": story,
        "the same without punctuation": re.sub(r"[^\w\s']", "", story).lower(),
    }
    with tempfile.TemporaryDirectory() as folder:

        def cell(text, *options):
            (Path(folder) / "input.txt").write_text(text)
            run = summarize([Path(folder) / "input.txt"], *options)
            return f"{run.seconds:.1f} s, {run.peak_mb:.0f} MB"

        table(
            ["method", *texts], ([f"`{m}`", *(cell(text, "--method", m) for text in texts.values())] for m in METHODS)
        )
        days = (texts["a day, 150,000 words"], words_of("cnn-background", 150_000 * 6))
        table(
            ["", "a day", "six days"],
            (
                [name, *(cell(text, *options) for text in days)]
                for name, options in (("`gist`", []), ("`--digest`", ["--digest"]))
            ),
        )


if __name__ == "__main__":
    main()
