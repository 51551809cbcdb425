"""What a second thread gains."""

import argparse

from tests.bench import corpus
from tests.bench.processes import summarize, table

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--stories", type=int, help="use only the first so many news stories")
files = corpus.recordings("news/*.opus")[: parser.parse_args().stories]
runs = {n_threads: summarize(files, n_threads=n_threads) for n_threads in (1, 2)}
table(
    ["threads", "seconds", "speed", "peak MB"],
    (
        [n, f"{run.seconds:.1f}", f"{runs[1].seconds / run.seconds:.2f}×", f"{run.peak_mb:.0f}"]
        for n, run in runs.items()
    ),
)
