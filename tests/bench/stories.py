"""Story boundaries, on news stories cut short and joined with no gap."""

import argparse

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.summaries import analyse
from airgist.audio import SAMPLE_RATE
from tests.bench import corpus
from tests.bench.processes import table
from tests.inputs import gather, run_pipeline

TOLERANCE = 10 * SAMPLE_RATE


def joined_stories(seed, lengths_s):
    """Each is cut wherever its time is up, even inside a word."""
    rng = np.random.default_rng(seed)
    paths = rng.permutation(corpus.recordings("news/*.opus"))
    parts = [corpus.samples_of(path)[: int(rng.uniform(*lengths_s) * SAMPLE_RATE)] for path in paths]
    return gather(run_pipeline(corpus.engine(), np.concatenate(parts))), np.cumsum(list(map(len, parts)))[:-1]


def scores(recording, true):
    words, summaries, _ = analyse(recording.speech, Analyst(), Choices())
    found = [words.starts[summary.story.span.first] for summary in summaries[1:]]
    n_right = sum(any(abs(cut - boundary) <= TOLERANCE for cut in found) for boundary in true)
    return n_right / max(1, len(found)), n_right / len(true), 2 * n_right / (len(found) + len(true))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    rows = (
        [f"{low} to {high} s", *(f"{score:.2f}" for score in scores(*joined_stories(seed, (low, high))))]
        for low, high in ((45, 90), (90, 180))
    )
    table(["stories of", "precision", "recall", "F1"], rows)


if __name__ == "__main__":
    main()
