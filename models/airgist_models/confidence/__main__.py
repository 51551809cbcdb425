"""`python -m airgist_models.confidence AUDIO [MODEL...]` fits each model's network, and writes it into the source.

AUDIO holds `news/*.opus` and `read/*.flac`, each with its `.txt`.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from airgist.audio.condition import measure, normalised
from airgist.audio.partition.partitioner import Partitioner
from airgist.audio.windows import WindowCutter
from airgist.core.text.calibration import probability
from airgist.recognition.calibration import networks
from airgist.recognition.catalogue import MODELS, open_engine
from airgist.recognition.engine import Engine
from airgist.recognition.recogniser import Recogniser
from airgist.recognition.words import features_of, uncalibrated_words
from airgist_models.confidence.judging import separation_and_error, verdicts
from airgist_models.confidence.material import clips
from airgist_models.radio.programme import Clip

_N_UNITS, _N_NETWORKS = 5, 3  # three small networks, averaged, are steadier than one of their size
_MOST_ITERATIONS = 3000
_WEIGHT_DECAY = 15.0  # chosen by cross-validation within the fitted material


def examples(engine: Engine, clip: Clip) -> list[tuple[list[float], bool]]:
    """Return each recognised word's features, and whether it is right."""
    cutter, recogniser, begun = WindowCutter(0, Partitioner()), Recogniser(engine), []
    for stretch in cutter.feed(clip.samples) + cutter.flush():
        if stretch.spoken:
            condition = measure(stretch.window, stretch.frames.pitch_hz, stretch.telephone)
            begun.append((recogniser.submit(normalised(stretch.window, condition)), condition))
    texts, rows = [], []
    for job, condition in begun:
        for result in recogniser.finish(job):
            words = uncalibrated_words(result)
            texts += [word.text for word in words]
            rows += features_of(result, words, condition)
    judged = zip(rows, verdicts(clip.text, texts), strict=True)
    return [(row, verdict) for row, verdict in judged if verdict is not None]


def fit(rows: NDArray[np.float64], right: Sequence[bool], seed: int) -> networks.Network:
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    hidden, output, bias = [], [], 0.0
    for i in range(_N_NETWORKS):
        network = MLPClassifier([_N_UNITS], "tanh", solver="lbfgs", alpha=_WEIGHT_DECAY, random_state=seed + i)
        network.set_params(max_iter=_MOST_ITERATIONS).fit((rows - mean) / spread, right)
        weights = network.coefs_[0].T / spread
        hidden += np.column_stack([weights, network.intercepts_[0] - weights @ mean]).round(4).tolist()
        output += (network.coefs_[1][:, 0] / _N_NETWORKS).round(4).tolist()
        bias += float(network.intercepts_[1][0]) / _N_NETWORKS
    return {"hidden": hidden, "output": [*output, round(bias, 4)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("models", nargs="*", default=list(MODELS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    material = list(clips(arguments.audio, np.random.default_rng(arguments.seed)))
    for model in arguments.models:
        engine = open_engine(model, arguments.threads, language="en")
        rows, right = zip(*(example for clip in material for example in examples(engine, clip)), strict=True)
        network = fit(np.array(rows), right, arguments.seed)
        (networks.FOLDER / f"{engine.name}.json").write_text(json.dumps(network, separators=(",", ":")) + "\n")
        area, error = separation_and_error([probability(row=row, **network) for row in rows], right)
        print(f"{model}: {len(rows)} words, {1 - np.mean(right):.1%} wrong; on them, AUC {area:.3f}, ECE {error:.3f}")


if __name__ == "__main__":
    main()
