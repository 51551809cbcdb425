"""Gives each window to sherpa-onnx, and takes only the times and posteriors that the model has."""

import json
import subprocess
import sys
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

from airgist.audio import SAMPLE_RATE, Floats
from airgist.core.units import to_samples
from airgist.errors import AirgistError
from airgist.lexicon.languages import ENGLISH
from airgist.recognition.engine import DecodedWord, Hypothesis
from airgist.recognition.sherpa.installed import require_sherpa
from airgist.recognition.sherpa.layout import Layout
from airgist.recognition.spelling import Token, spell_words

_LONGEST_TOKEN = to_samples(0.3)  # where a model gives only starts, a token ends at the next or after this
_MOST_REASON_LETTERS = 200  # of sherpa-onnx's own complaint


class SherpaEngine:
    def __init__(self, folder: Path, n_threads: int, language: str | None) -> None:
        require_sherpa(folder)
        self.name, self._language = folder.name, language
        self._recogniser = open_recogniser(_tried(folder), n_threads, language)

    def submit(self, key: Hashable, samples: Floats, names: Sequence[str] = ()) -> dict[Hashable, Hypothesis]:
        result = decode(self._recogniser, samples)
        shouts = result.text.isupper()  # as models trained on LibriSpeech do
        timed = bool(result.timestamps) and len(result.timestamps) == len(result.tokens)
        words = spell_words(_tokens(result, len(samples))) if timed else _in_order(result.text, len(samples))
        if shouts:
            words = [word._replace(text=word.text.lower()) for word in words]
        language = self._language or result.lang.strip("<|>") or ENGLISH
        return {key: Hypothesis(words, no_speech=float(not words), language=language, timed=timed)}

    def drain(self) -> dict[Hashable, Hypothesis]:
        return {}


def open_recogniser(layout: Layout, n_threads: int, language: str | None) -> Any:
    from sherpa_onnx import OfflineRecognizer

    options = {"language": language or ""} if layout.kind == "whisper" else {}
    return getattr(OfflineRecognizer, f"from_{layout.kind}")(**layout.arguments, **options, num_threads=n_threads)


def decode(recogniser: Any, samples: Floats) -> Any:
    stream = recogniser.create_stream()
    stream.accept_waveform(SAMPLE_RATE, samples)
    recogniser.decode_stream(stream)
    return stream.result


def _tried(folder: Path) -> Layout:
    done = subprocess.run([sys.executable, "-P", "-m", __package__, folder], capture_output=True, errors="replace")
    found = json.loads(done.stdout.partition("\n")[0] or "{}")
    if "error" in found:
        raise AirgistError(found["error"])
    if done.returncode:
        files = ", ".join(path for part, path in found.get("arguments", {}).items() if part != "model_type")
        reason = done.stderr.strip().rpartition("\n")[2][-_MOST_REASON_LETTERS:]
        raise AirgistError(f"sherpa-onnx cannot run {files or folder}: {reason}")
    return Layout(**found)


def _tokens(result: Any, n_samples: int) -> list[Token]:
    spellings, posteriors, lengths = result.tokens, result.ys_log_probs, result.durations
    starts = [min(n_samples, to_samples(start)) for start in result.timestamps]
    return [
        Token(
            spelling.replace("▁", " ").replace("|", " ").encode(),
            start,
            min(following, start + (to_samples(lengths[i]) if lengths and lengths[i] else _LONGEST_TOKEN)),
            posteriors[i] if len(posteriors) == len(spellings) else None,
        )
        for i, (spelling, start, following) in enumerate(zip(spellings, starts, [*starts[1:], n_samples], strict=True))
    ]


def _in_order(text: str, n_samples: int) -> list[DecodedWord]:
    """Give the words equal shares of the window, which keep them in order and are never shown as their times."""
    texts = text.split()
    return [
        DecodedWord(word, n_samples * i // len(texts), n_samples * (i + 1) // len(texts), None)
        for i, word in enumerate(texts)
    ]
