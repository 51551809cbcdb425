"""Trains the partition network and replaces the one that ships. Needs Debian and the `train` extra."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from airgist.audio.partition.network import WEIGHTS
from airgist_models.partition import pools
from airgist_models.partition.examples import Examples, make_examples

_SHARD = 200  # examples that one process makes at a time


def examples(folder: Path, held_out: bool, n_examples: int, seed: int) -> Examples:
    seeds = [(seed, held_out, shard) for shard in range(n_examples // _SHARD)]
    with ProcessPoolExecutor() as workers:
        inputs, classes = zip(*workers.map(partial(make_examples, folder, held_out, _SHARD), seeds), strict=True)
    return Examples(np.concatenate(inputs), np.concatenate(classes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=user_cache_path("airgist") / "partition", help="for 3 GB of audio")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--examples", type=int, default=10000, help="of 15 s each")
    parser.add_argument("--epochs", type=int, default=22)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    pools.prepare(arguments.work, arguments.seed)
    training = examples(arguments.work, False, arguments.examples, arguments.seed)
    validation = examples(arguments.work, True, 2 * _SHARD, arguments.seed)

    from airgist_models.partition.training import train  # TensorFlow does not survive a fork

    WEIGHTS.write_bytes(train(training, validation, arguments.epochs, arguments.seed))


if __name__ == "__main__":
    main()
