"""Measures a Whisper on speech that may be trained on, as a radio would give it, and saves the measures."""

import argparse
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.random import Generator

from airgist.audio import Floats
from airgist.audio.condition import measure, normalised
from airgist.audio.files import AudioFile
from airgist.audio.pauses import activity, best_cut
from airgist.audio.windows import LONGEST_WINDOW, Window
from airgist.recognition.catalogue import MODELS, obtain, open_engine
from airgist.recognition.whisper.encoder import frame_counts, kept_shares
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.front import Front
from airgist_models.checkpoint import open_weights
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level, at_speed, in_room, mix
from airgist_models.radio.programme import LEVEL_DBFS
from airgist_models.whisper.tuning.measures import FOLDER, fingerprint
from airgist_models.whisper.tuning.original import Original
from airgist_models.whisper.tuning.survey import Survey

_READERS = ("367", "2033")
_FIRST_STORY = 15  # the accuracy benchmark takes those before it, and the other readers


def windows(audio: Path, rng: Generator) -> Iterator[Floats]:
    """Yield windows of news, readers and meetings in turn, each through a channel of its own."""
    news = [[path] for path in sorted(audio.glob("news/*.opus"))[_FIRST_STORY:]]
    readers = [sorted(audio.glob(f"read/{reader}-*.flac")) for reader in _READERS]
    meetings = [[audio / f"turns/ami-trn0{i}.opus"] for i in (0, 3, 5, 6, 8, 9)]
    for kind in cycle([cycle(news), cycle(readers), cycle(news), cycle(meetings)]):
        samples = np.concatenate([_read(path) for path in next(kind)])
        start = rng.integers(max(1, len(samples) - 2 * LONGEST_WINDOW))
        samples = _received(samples[start : start + 2 * LONGEST_WINDOW], rng)[:LONGEST_WINDOW]
        window = Window(0, samples, activity(samples))
        n = len(samples)
        window = window.part(best_cut(window.activity, 0, n // 10), best_cut(window.activity, 3 * n // 4, n - 1))
        yield normalised(window, measure(window, np.zeros(0, np.float32), telephone=False)).samples


def _read(path: Path) -> Floats:
    with AudioFile(path) as file:
        return np.concatenate(list(file.blocks()))


def _received(samples: Floats, rng: Generator) -> Floats:
    samples = at_level(at_speed(samples, rng.uniform(0.95, 1.3)), LEVEL_DBFS)
    match rng.integers(5):
        case 0:
            samples = channels.am(rng.uniform(4, 15))(samples, LEVEL_DBFS, rng)
        case 1:
            samples = channels.telephone(samples, rng)
        case 2:
            samples = mix(in_room(samples, 0.4, 8, rng), channels.off_air(len(samples), rng), rng.uniform(8, 20))
    return samples.astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, help="the folder with news/, read/ and turns/")
    parser.add_argument("model", choices=[name for name in MODELS if name.endswith(".en")])
    parser.add_argument("--windows", type=int, default=96)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    folder, engine = ModelFolder(obtain(arguments.model)), open_engine(arguments.model, 1, 1)
    front, manifest, survey = Front(folder, 1), folder.manifest, Survey(folder.manifest)
    with open_weights(Path(hf_hub_download(MODELS[arguments.model].repository, "model.safetensors")).parent) as weights:
        original = Original(weights, manifest)
        for samples in islice(windows(arguments.audio, np.random.default_rng(0)), arguments.windows):
            (hypothesis,) = (engine.submit(0, samples) | engine.drain()).values()
            tokens = folder.vocabulary.encode(" ".join(word.text for word in hypothesis.words))
            frames, sizes = front.embed(samples)
            counts = frame_counts(kept_shares(manifest.n_encoder_layers), sizes, samples)
            survey.add(*original.run(frames, sizes, counts, manifest.prompt + tokens))
        np.savez_compressed(FOLDER / f"{arguments.model}.npz", **survey.measures(fingerprint(weights))._asdict())


if __name__ == "__main__":
    main()
