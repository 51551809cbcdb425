"""Runs the partition network over a stream of frames. Its model card lies beside it."""

from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from airgist.audio import Floats
from airgist.audio.frames import N_MELS, N_STEADINESS, Frames
from airgist.core.text.segments import KINDS

WEIGHTS = Path(__file__).with_name("partition.tflite")
N_FEATURES = N_MELS + N_STEADINESS
STEP_FRAMES = 8  # the network answers every 160 ms
_CONTEXT_FRAMES = 128  # how far it sees on each side
_BLOCK_FRAMES = 512
INPUT_FRAMES = _BLOCK_FRAMES + 2 * _CONTEXT_FRAMES
_LEVEL_FRAMES = 101  # two seconds
_RANGE_DB, _HEADROOM_DB = 60, 15  # below and above that level


def features(mel_db: Floats, steadiness: Floats) -> Floats:
    """Return the network's inputs. Mels are taken against the level around them, so the volume does not matter."""
    power = np.pad(np.exp(mel_db.max(axis=1).astype(float) * np.log(10) / 10), _LEVEL_FRAMES // 2, "symmetric")
    level_db = 10 * np.log10(np.convolve(power, np.hanning(_LEVEL_FRAMES) / (_LEVEL_FRAMES // 2), "valid"))
    relative = np.clip(mel_db - level_db.astype(np.float32)[:, None], -_RANGE_DB, _HEADROOM_DB)
    # Both are scaled to lie around zero, as they were in training.
    return np.hstack([relative / 20 + 1, 3 * np.minimum(steadiness, 1) - 1])


class Network:
    def __init__(self) -> None:
        self._held: Floats = np.zeros((0, N_FEATURES), np.float32)
        self._started = False

    def feed(self, frames: Frames) -> Floats:
        """Return log posteriors for the steps that now have their context."""
        self._held = np.vstack([self._held, np.hstack([frames.mel_db, frames.steadiness])])
        if len(self._held) >= _CONTEXT_FRAMES:
            self._start()
        return self._run()

    def flush(self) -> Floats:
        if not len(self._held):
            return self._run()
        self._start()
        n_frames = len(self._held) - _CONTEXT_FRAMES
        self._held = np.pad(self._held, ((0, -n_frames % _BLOCK_FRAMES + _CONTEXT_FRAMES), (0, 0)), "symmetric")
        return self._run()[: ceil(n_frames / STEP_FRAMES)]

    def _start(self) -> None:
        """Put the input's mirror image before it, as `flush` does after it."""
        if not self._started:
            self._held, self._started = np.pad(self._held, ((_CONTEXT_FRAMES, 0), (0, 0)), "symmetric"), True

    def _run(self) -> Floats:
        outputs: list[Floats] = [np.zeros((0, len(KINDS)), np.float32)]
        while len(self._held) >= INPUT_FRAMES:
            logits = _invoke(features(self._held[:INPUT_FRAMES, :N_MELS], self._held[:INPUT_FRAMES, N_MELS:]))
            logits = logits[_CONTEXT_FRAMES // STEP_FRAMES : -_CONTEXT_FRAMES // STEP_FRAMES]
            outputs.append(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
            self._held = self._held[_BLOCK_FRAMES:]
        return np.vstack(outputs)


def _invoke(inputs: Floats) -> Floats:
    interpreter, input_index, output_index = _interpreter()
    interpreter.set_tensor(input_index, inputs[None, None])
    interpreter.invoke()
    return interpreter.get_tensor(output_index)[0, 0]


@cache
def _interpreter() -> tuple[Any, int, int]:
    from airgist.audio.tflite import open_model

    interpreter = open_model(WEIGHTS)
    return interpreter, interpreter.get_input_details()[0]["index"], interpreter.get_output_details()[0]["index"]
