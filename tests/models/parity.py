"""Measures built graphs against the original model's recorded output.

As a script it prints the measures, so that it can be run under an emulator.
"""

import json
from pathlib import Path

import numpy as np

from airgist.audio.files import AudioFile
from airgist.recognition.catalogue import obtain
from airgist.recognition.whisper.decoder import Decoder
from airgist.recognition.whisper.encoder import Encoder
from airgist.recognition.whisper.folder import ModelFolder

HERE = Path(__file__).parent


def dense(posteriors, n_tokens):
    shares = np.zeros(n_tokens)
    shares[posteriors.tokens] = posteriors.shares
    return shares


def compare(name, merging=True, seconds=30, turned=False, path=None):
    reference = json.loads((HERE / "reference.json").read_text())[f"{name} {seconds}"]
    with AudioFile(HERE / "../../docs/demo/bulletin.opus") as audio:
        samples = np.concatenate(list(audio.blocks()))[: seconds * 16000]
    folder = ModelFolder(path or obtain(name))
    encoder = Encoder(folder, 1, merging)
    decoder = Decoder(folder, 1, 1, encoder.most_frames, turned)
    decoder.load(0, encoder.encode(samples))
    steps = (decoder.step([token], [i]) for i, token in enumerate(reference["tokens"]))
    ours = np.array([dense(step.posteriors[0], folder.manifest.n_tokens) for step in steps])[1:]
    best, posteriors = np.array(reference["best"][1:]), np.array(reference["posteriors"][1:])  # after the prompt
    clear = posteriors[:, 0] - posteriors[:, 1] > 0.3
    return {
        "saturating": bool(folder.saturating),
        "changed_tokens": int((ours.argmax(axis=1) != best[:, 0])[clear].sum()),
        "mean_difference": float(np.abs(np.take_along_axis(ours, best, axis=1) - posteriors)[:, 0].mean()),
    }


def one_layer(guarded):
    """A layer's output for fixed frames. Unguarded, it is run as on a processor with VNNI."""
    folder = ModelFolder(obtain("tiny.en"))
    folder.saturating &= guarded
    frames = np.random.default_rng(0).choice(np.float32([-1, 1]), (64, folder.manifest.width))
    (frames,) = folder.session("feed_forward0").run(None, {"frames": frames})
    return frames.tolist()


if __name__ == "__main__":
    print(
        json.dumps(
            compare("tiny.en", merging=False, seconds=6) | {"guarded": one_layer(True), "unguarded": one_layer(False)}
        )
    )
