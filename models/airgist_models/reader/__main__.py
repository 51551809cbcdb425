"""Trains the reader's heads, and writes them into the package: `python -m airgist_models.reader TEXTS [HEAD...]`."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from airgist.analysis.reader.encoder import Encoder
from airgist_models.reader import kinds, punctuation
from airgist_models.reader.cache import CachedEncoder

SEED = 0
# Each is given the folder of text sets, the encoder and a generator of its own. They are trained in this order.
HEADS: dict[str, Callable[[Path, Encoder, np.random.Generator], None]] = {
    "kinds": kinds.train,
    "punctuation": punctuation.train,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m airgist_models.reader", description="Train the reader's heads.")
    parser.add_argument("texts", type=Path, help="the folder of text sets")
    parser.add_argument("heads", nargs="*", help=f"some of {', '.join(HEADS)} (default: all)")
    arguments = parser.parse_args()
    if unknown := set(arguments.heads) - set(HEADS):
        parser.error(f"there is no head named {', '.join(sorted(unknown))}")
    if not (arguments.texts / "interviews.jsonl.gz").is_file():
        parser.error(f"{arguments.texts} does not hold the text sets")
    encoder = CachedEncoder()
    with threadpool_limits(1):  # sums then come out the same on any number of cores
        for name, train in HEADS.items():
            if name in (arguments.heads or HEADS):
                print(f"Training {name}", flush=True)
                train(arguments.texts, encoder, np.random.default_rng(SEED))


if __name__ == "__main__":
    main()
