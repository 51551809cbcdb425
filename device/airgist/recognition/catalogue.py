"""The models known by name, where they are kept, and how one is opened."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from platformdirs import user_data_path

from airgist.errors import AirgistError
from airgist.recognition.whisper.manifest import GRAPHS_VERSION

if TYPE_CHECKING:
    from airgist.recognition.engine import Engine


class Entry(NamedTuple):
    repository: str  # on Hugging Face
    download_mb: int
    purpose: str


MODELS = {
    "tiny.en": Entry("openai/whisper-tiny.en", 150, "fastest"),
    "base.en": Entry("openai/whisper-base.en", 290, "the default"),
    "small.en": Entry("openai/whisper-small.en", 970, "most accurate"),
}
DEFAULT_MODEL = "base.en"


def model_folder(model: str) -> Path:
    """Where a model is once built. `model` is a name, a built folder or a folder with a checkpoint."""
    store = Path(os.environ.get("AIRGIST_MODELS") or user_data_path("airgist", appauthor=False) / "models")
    if model in MODELS:
        return store / f"{model}-v{GRAPHS_VERSION}"
    source = Path(model).resolve()
    if (source / "model.json").exists():
        return source
    if not (source / "model.safetensors").exists():
        raise AirgistError(
            f"{model} is not a model. Give {', '.join(MODELS)}, or a folder with model.json or model.safetensors."
        )
    stat = (source / "model.safetensors").stat()
    identity = hashlib.sha256(f"{source} {stat.st_size} {stat.st_mtime_ns}".encode()).hexdigest()[:8]
    return store / f"{source.name}-{identity}-v{GRAPHS_VERSION}"


def obtain(model: str, checkpoint: Path | None = None, rebuild: bool = False) -> Path:
    """Build the model unless it is there. The builder is a process of its own, so its memory is given back."""
    folder = model_folder(model)
    if (rebuild or not folder.exists()) and folder != Path(model).resolve():
        source = checkpoint.resolve() if checkpoint else model if model in MODELS else Path(model).resolve()
        command = [sys.executable, "-P", "-m", "airgist_models", Path(model).name, str(source), str(folder)]
        if subprocess.run(command + ["--rebuild"] * rebuild, stdout=sys.__stderr__).returncode:
            raise AirgistError(f"{model} could not be built.")
    return folder


def open_engine(model: str, n_threads: int, n_rows: int = 8) -> "Engine":
    """`n_rows` windows are decoded together."""
    from airgist.recognition.whisper.engine import WhisperEngine  # onnxruntime is slow to import

    return WhisperEngine(obtain(model), n_threads, n_rows)
