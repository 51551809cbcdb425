"""How much natural talk runs on without a sentence's end, and the word errors of the sets that have a reference."""

import jiwer

from airgist.core.text.sentences import ending
from tests.bench.losses import audio_in
from tests.bench.processes import summarize, table
from tests.inputs import normalise

LONGEST_RUN = 45


def run_lengths(words):
    stops = [i for i, word in enumerate(words, 1) if ending(word) or i == len(words)]
    return [stop - first for first, stop in zip([0, *stops], stops, strict=False)]


def rows():
    for folder in ("talk", "turns", "calls", "read", "news"):
        paths = audio_in(folder)
        texts = [[word["text"] for word in result["words"]] for result in summarize(paths).results]
        runs = [n for words in texts for n in run_lengths(words)]
        errors = ""
        if paths[0].with_suffix(".txt").exists():
            references = [normalise(path.with_suffix(".txt").read_text()) for path in paths]
            errors = f"{100 * jiwer.wer(references, [normalise(' '.join(words)) for words in texts]):.2f}"
        yield folder, sum(runs), f"{100 * sum(n for n in runs if n > LONGEST_RUN) / sum(runs):.1f}", errors


if __name__ == "__main__":
    table(["set", "words", f"% in runs of over {LONGEST_RUN}", "word errors, %"], rows())
