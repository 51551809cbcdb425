"""The models known by name, where they are kept, and how one is opened."""

import os
import subprocess
import sys
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from platformdirs import user_data_path

from airgist.errors import AirgistError
from airgist.lexicon.languages import ENGLISH
from airgist.recognition.whisper.manifest import GRAPHS_VERSION

if TYPE_CHECKING:
    from airgist.recognition.engine import Engine


class Entry(NamedTuple):
    repository: str  # on Hugging Face; for the voices, a Python package
    download_mb: int
    memory_mb: int  # of its engine on the box
    cost: float  # its time for a second of speech, against base.en's
    larger: str | None  # for the second pass
    purpose: str


MODELS = {
    "tiny.en": Entry("openai/whisper-tiny.en", 150, 90, 0.55, "base.en", "fastest"),
    "base.en": Entry("openai/whisper-base.en", 290, 140, 1, "small.en", "the default"),
    "small.en": Entry("openai/whisper-small.en", 970, 360, 3.2, None, "most accurate"),
    "tiny": Entry("openai/whisper-tiny", 150, 90, 0.55, "base", "multilingual"),
    "base": Entry("openai/whisper-base", 290, 140, 1, "small", "multilingual"),
    "small": Entry("openai/whisper-small", 970, 360, 3.2, None, "multilingual"),
    "wav2vec2-base-960h": Entry("facebook/wav2vec2-base-960h", 380, 350, 4, None, "CTC"),
}
DEFAULT_MODEL = "base.en"
_SECOND_PASS_TIME = 0.75  # as a share of the first pass's
# The companions are obtained like speech models, but recognise nothing.
READER, VOICES = "reader", "voices"
COMPANION_VERSIONS = {READER: 1, VOICES: 1}  # raised when their graphs change, so that old folders are rebuilt
CATALOGUE = MODELS | {
    READER: Entry("sentence-transformers/all-MiniLM-L6-v2", 90, 20, 0.03, None, "reads the text"),
    VOICES: Entry("Resemblyzer==0.1.4", 16, 5, 0.06, None, "tells speakers"),
}
# A folder's engine is the first of which it has a file.
_ENGINE_FILES = {
    "whisper": ("model.json", "step.onnx"),
    "sherpa": ("*tokens.txt", "*encoder*.o*", "encode.*onnx"),
    "ctc": ("model.onnx", "model.tflite"),
}


def for_language(model: str, language: str | None) -> str:
    """Return the model, or for another language the multilingual Whisper of its size. None asks for detection."""
    return model.removesuffix(".en") if model in MODELS and language != ENGLISH else model


def smaller_models(model: str) -> list[str]:
    """Return the models that are smaller than this one, the next size down first."""
    smaller = next((name for name, entry in MODELS.items() if entry.larger == model), None)
    return [smaller, *smaller_models(smaller)] if smaller else []


def second_pass_share(model: str) -> float:
    """Return the share of the talk that the next larger model can do in less time than `model` took for all."""
    return _SECOND_PASS_TIME * MODELS[model].cost / MODELS[MODELS[model].larger or model].cost


def model_folder(model: str) -> Path:
    """Return where a model is once built. `model` is a name, a folder that an engine runs, or a checkpoint's."""
    store = _store()
    if model in MODELS:
        return store / f"{model}-v{GRAPHS_VERSION}"
    source = Path(model).resolve()
    if _engine_of(source):
        return source
    if not (source / "model.safetensors").exists():
        raise AirgistError(
            f"{model} is not a model. Give {', '.join(MODELS)}, or a folder with model.json, "
            "model.safetensors, model.onnx, model.tflite or sherpa-onnx's tokens.txt."
        )
    stat = (source / "model.safetensors").stat()
    identity = zlib.crc32(os.fsencode(f"{source} {stat.st_size} {stat.st_mtime_ns}"))
    return store / f"{source.name}-{identity:08x}-v{GRAPHS_VERSION}"


def companion_folder(name: str) -> Path:
    """Return where the reader's or the voices' encoder is once built."""
    return _store() / f"{name}-v{COMPANION_VERSIONS[name]}"


def _store() -> Path:
    return Path(os.environ.get("AIRGIST_MODELS") or user_data_path("airgist", appauthor=False) / "models")


def obtain(model: str, checkpoint: Path | None = None, rebuild: bool = False) -> Path:
    """Build the speech model unless it is there, and return its folder."""
    folder = model_folder(model)
    if (rebuild or not folder.exists()) and folder != Path(model).resolve():
        _build(model, checkpoint or (None if model in MODELS else Path(model)), folder, rebuild)
    return folder


def obtain_companion(name: str, checkpoint: Path | None = None, rebuild: bool = False) -> Path:
    """Build the reader's or the voices' encoder unless it is there, and return its folder."""
    folder = companion_folder(name)
    if rebuild or not folder.exists():
        _build(name, checkpoint, folder, rebuild)
    return folder


def _build(model: str, checkpoint: Path | None, folder: Path, rebuild: bool) -> None:
    """Run the builder as a process of its own, so that its memory is given back."""
    source = checkpoint.resolve() if checkpoint else model
    command = [sys.executable, "-P", "-m", "airgist_models", Path(model).name, str(source), str(folder)]
    if rebuild:
        command.append("--rebuild")
    if subprocess.run(command, stdout=sys.__stderr__).returncode:
        raise AirgistError(f"{model} could not be built.")


def open_engine(model: str, n_threads: int, n_rows: int | None = None, language: str | None = None) -> "Engine":
    """Open a model, to decode `n_rows` windows together. With no `language`, a model that can detect it does."""
    folder = obtain(model)
    match _engine_of(folder):  # each is imported only here, since the runtimes are slow to load
        case "sherpa":
            from airgist.recognition.sherpa.engine import SherpaEngine

            return SherpaEngine(folder, n_threads, language)
        case "ctc":
            from airgist.recognition.ctc import CtcEngine

            if model in MODELS and language not in (None, ENGLISH):
                raise AirgistError(f"{model} knows only English. Use a multilingual model, such as base.")
            return CtcEngine(folder, Path(model).resolve().name, n_threads, language or ENGLISH)
        case _:
            from airgist.recognition.whisper.engine import WhisperEngine

            return WhisperEngine(folder, n_threads, n_rows, language)


def _engine_of(folder: Path) -> str | None:
    return next(
        (name for name, patterns in _ENGINE_FILES.items() if any(any(folder.glob(each)) for each in patterns)), None
    )
