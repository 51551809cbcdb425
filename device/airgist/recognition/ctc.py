"""Any acoustic model that turns samples into frame posteriors, as ONNX or TFLite, decoded greedily.

Its folder holds `model.onnx` or `model.tflite`, and `vocab.json`, which maps each token to its column.
"""

import json
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from math import ceil
from pathlib import Path

import numpy as np

from airgist.audio import Floats
from airgist.core.text.calibration import squashed
from airgist.core.units import to_samples
from airgist.errors import AirgistError
from airgist.recognition.engine import DecodedWord, Hypothesis, reading

_PIECE = to_samples(10)  # longer pieces do no better, and wav2vec 2.0 needs 20 MB for each second
_CONTEXT_SHARE = 0.1  # of a piece, at each end, that serves only as context
_SHORTEST = to_samples(0.5)
_BLANKS = ("<pad>", "[PAD]", "<blk>", "<blank>")
_MOST_UNLISTED_COLUMNS = 2  # special tokens that a vocabulary may leave out
_LEAD_FRAMES = 2  # before a word, in which a doubt may be of its first letter
_TAIL_FRAMES = 3  # a letter is emitted in one frame, and sounds on after it


class CtcEngine:
    def __init__(self, folder: Path, name: str, n_threads: int, language: str) -> None:
        self.name, self._language = name, language
        with reading(folder / "vocab.json") as path:
            columns: dict[str, int] = json.loads(path.read_bytes())
            self._blank = next(columns[token] for token in _BLANKS if token in columns)
            lower = not any(token.islower() for token in columns if token[:1] not in "<[")
            self._spellings = {int(column): _spelling(token, lower) for token, column in columns.items()}
        is_lite = not (folder / "model.onnx").exists() and (folder / "model.tflite").exists()
        with reading(folder / ("model.tflite" if is_lite else "model.onnx")) as path:
            open_model = _open_tflite if is_lite else _open_onnx
            self._run, self._fixed = open_model(path, n_threads)
            n_columns = self._logits(np.zeros(_SHORTEST, np.float32)).shape[1]
        if (
            sorted(self._spellings) != list(range(len(columns)))
            or not 0 <= n_columns - len(columns) <= _MOST_UNLISTED_COLUMNS
        ):
            raise AirgistError(f"{folder / 'vocab.json'} has {len(columns)} tokens, but {path} gives {n_columns}.")

    def submit(self, key: Hashable, samples: Floats, names: Sequence[str] = ()) -> dict[Hashable, Hypothesis]:
        logits, starts = self._frames((samples - samples.mean()) / (samples.std() + np.float32(1e-6)))
        log_posteriors = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        words = self._words(log_posteriors, [*starts, len(samples)])
        return {key: Hypothesis(words, no_speech=float(not words), language=self._language, by_frame=True)}

    def drain(self) -> dict[Hashable, Hypothesis]:
        return {}

    def _frames(self, samples: Floats) -> tuple[Floats, list[int]]:
        """Return the logits, and where each frame starts, from overlapping pieces."""
        length = self._fixed or _PIECE
        context = int(length * _CONTEXT_SHARE)
        edges = np.linspace(0, len(samples), ceil(len(samples) / (length - 2 * context)) + 1).astype(int)
        rows, starts = [], list[int]()
        for start, end in zip(edges.tolist(), edges[1:].tolist(), strict=False):
            first = max(0, start - context)
            piece = samples[first : end + context]
            logits = self._logits(piece)
            at = first + np.arange(len(logits)) * (self._fixed or max(len(piece), _SHORTEST)) // len(logits)
            own = (start <= at) & (at < end)
            rows.append(logits[own])
            starts += at[own].tolist()
        return np.vstack(rows), starts

    def _logits(self, piece: Floats) -> Floats:
        logits = self._run(np.pad(piece, (0, max(0, (self._fixed or _SHORTEST) - len(piece)))))
        return logits.reshape(-1, logits.shape[-1])

    def _words(self, log_posteriors: Floats, starts: list[int]) -> list[DecodedWord]:
        found: list[tuple[str, int, int]] = []  # text, first frame, and the frame after the last
        frame, is_open = 0, False
        for token, run in groupby(log_posteriors.argmax(axis=1).tolist()):
            first, frame = frame, frame + len(list(run))
            spelling = "" if token == self._blank else self._spellings.get(token, "")
            is_open = is_open and not spelling.startswith(" ")
            if letters := spelling.strip():
                text, first, _ = found.pop() if is_open else ("", first, frame)
                found.append((text + letters, first, frame))
                is_open = True
        rivals, best = np.sort(log_posteriors, axis=1)[:, -2:].T
        entropy = -(np.exp(log_posteriors) * log_posteriors).sum(axis=1)
        words = []
        for (text, first, stop), following in zip(found, [*(word[1] for word in found[1:]), len(best)], strict=False):
            around = slice(max(0, first - _LEAD_FRAMES), min(following, stop + _TAIL_FRAMES))
            evidence = (
                squashed(float(np.exp(best[around].sum()))),
                squashed(float(np.exp(rivals[around].max()))),
                float(np.log(entropy[around].max() + 1e-3)),
                float(np.log(entropy[first:stop].mean() + 1e-3)),
            )
            words.append(
                DecodedWord(text, starts[first], starts[around.stop], tuple(best[first:stop].tolist()), evidence)
            )
        return words


def _spelling(token: str, lower: bool) -> str:
    """Return what the token spells. A space opens a word, and special tokens spell nothing."""
    spelling = "" if len(token) > 2 and token[0] in "<[" else token.replace("|", " ").replace("▁", " ")
    return spelling.lower() if lower else spelling


def _open_onnx(path: Path, n_threads: int) -> tuple[Callable[[Floats], Floats], int | None]:
    """Return a function from samples to logits, and the number of samples if that is fixed."""
    from airgist.recognition.runtime import is_saturating, open_session

    session = open_session(path, n_threads, is_saturating())
    port, *masks = session.get_inputs()

    def run(samples: Floats) -> Floats:
        feeds = {mask.name: np.ones((1, len(samples)), mask.type.removeprefix("tensor").strip("()")) for mask in masks}
        return session.run(None, feeds | {port.name: samples[None]})[0]

    return run, port.shape[-1] if isinstance(port.shape[-1], int) else None


def _open_tflite(path: Path, n_threads: int) -> tuple[Callable[[Floats], Floats], int]:
    from airgist.audio.tflite import open_model

    interpreter = open_model(path, n_threads)
    source, result = interpreter.get_input_details()[0], interpreter.get_output_details()[0]
    if -1 in source["shape_signature"][1:]:
        shape = np.abs(source["shape_signature"])
        shape[1 + np.argmin(source["shape_signature"][1:])] = _PIECE
        interpreter.resize_tensor_input(source["index"], shape)
        interpreter.allocate_tensors()
        source = interpreter.get_input_details()[0]

    def run(samples: Floats) -> Floats:
        if step := source["quantization"][0]:
            limits = np.iinfo(source["dtype"])
            samples = np.clip(np.round(samples / step) + source["quantization"][1], limits.min, limits.max)
        interpreter.set_tensor(source["index"], samples.astype(source["dtype"]).reshape(source["shape"]))
        interpreter.invoke()
        step, zero = result["quantization"]
        return (interpreter.get_tensor(result["index"]).astype(np.float32) - zero) * (step or 1)

    return run, int(np.prod(source["shape"]))
