"""Fetches a checkpoint and builds its model folder, which appears whole or not at all."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from filelock import FileLock
from rich.console import Console
from rich.progress import Progress

from airgist.errors import AirgistError
from airgist.recognition.catalogue import CATALOGUE, READER, VOICES, companion_folder
from airgist_models import hub, wav2vec2
from airgist_models.checkpoint import read_settings
from airgist_models.reader import convert as reader
from airgist_models.speakers import checkpoint as speakers_checkpoint
from airgist_models.speakers import convert as speakers
from airgist_models.whisper import convert as whisper

_console = Console(stderr=True, markup=False, highlight=False)


def build(name: str, source: str, folder: Path, rebuild: bool = False) -> None:
    """Build a model from `source`, which is a name from the catalogue or the path of a checkpoint."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = folder.with_name(f".{folder.name}.unfinished")
    with FileLock(folder.with_name(f".{folder.name}.lock")), TemporaryDirectory() as scratch:
        if folder.exists() and not rebuild:  # another process built it while this one waited
            return
        checkpoint = _fetch(source, folder, Path(scratch)) if source in CATALOGUE else Path(source)
        shutil.rmtree(unfinished, ignore_errors=True)  # left by a build that was killed
        unfinished.mkdir()
        try:
            with Progress(console=_console) as progress:
                task = progress.add_task(f"Building {name}")
                _converter(checkpoint, folder).convert(
                    checkpoint,
                    unfinished,
                    name,
                    lambda done, total: progress.update(task, completed=done, total=total),
                )
            for path in unfinished.iterdir():
                path.chmod(unfinished.stat().st_mode & 0o666)  # onnx lets only their owner read the weights
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            shutil.rmtree(folder, ignore_errors=True)
            unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)


def _converter(checkpoint: Path, folder: Path) -> ModuleType:
    if folder == companion_folder(READER):
        return reader
    if folder == companion_folder(VOICES):
        return speakers
    (config,) = read_settings(checkpoint, ("config.json",))
    return wav2vec2 if config.get("model_type") == "wav2vec2" else whisper


def _fetch(name: str, folder: Path, scratch: Path) -> Path:
    entry = CATALOGUE[name]
    if name == VOICES:
        _console.print(f"Fetching {entry.repository} with pip ({entry.download_mb} MB, once).")
        return speakers_checkpoint.fetch(scratch)
    _console.print(f"Fetching {entry.repository} from Hugging Face ({entry.download_mb} MB, once).")
    try:
        checkpoint = hub.fetch(entry.repository, "config.json").parent
        for file in _converter(checkpoint, folder).CHECKPOINT_FILES:
            hub.fetch(entry.repository, file)
    except Exception as error:  # the hub's client raises its own errors and its HTTP library's
        raise AirgistError(
            f"could not fetch {entry.repository} ({type(error).__name__}). Check the network and the free space, "
            f"or copy the checkpoint here and run `airgist models {name} --from FOLDER`."
        ) from error
    return checkpoint
