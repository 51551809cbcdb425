"""Turns files into recordings, loading the model once and only if there is audio."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.errors import AirgistError
from airgist.recognition.catalogue import open_engine
from airgist_host import transcripts
from airgist_host.recording import Recording

if TYPE_CHECKING:
    from airgist.pipeline.memory import Memory
    from airgist.recognition.engine import Engine

# Given a name and a length in seconds, it yields a function to call with the seconds done.
Progress = Callable[[str, float | None], AbstractContextManager[Callable[[float], None]]]


class Reader:
    def __init__(self, model: str, n_threads: int | None, memory: "Memory | None" = None) -> None:
        """With a `memory`, repeats are found across files; without, each file stands alone."""
        self._memory = memory
        self._model = model
        self._n_threads = n_threads or os.cpu_count() or 1
        self._engine: Engine | AirgistError | None = None

    def read(self, path: Path, progress: Progress) -> Recording:
        n_bytes = path.stat().st_size
        if path.is_dir():
            raise AirgistError(f"{path}: is a folder. Name the files in it.")
        if not path.is_file():
            raise AirgistError(f"{path}: is a pipe or a device. Save it to a file first.")
        if not n_bytes:
            raise AirgistError(f"{path}: is empty.")
        if path.suffix.lower() in transcripts.SUFFIXES:
            return transcripts.read_transcript(path)

        from airgist.audio.files import AudioFile  # text alone needs neither PyAV nor numpy
        from airgist.pipeline import Pipeline
        from airgist_host.listening import listen

        with AudioFile(path) as audio:
            pipeline = Pipeline(self._open_engine(path), memory=self._memory)
            if self._memory:
                self._memory.next_input()
            with progress(path.name, audio.stated_s) as advance:
                return listen(path, audio, pipeline, advance)

    def _open_engine(self, path: Path) -> "Engine":
        """A model that failed is not tried again for the next file."""
        if self._engine is None:
            try:
                self._engine = open_engine(self._model, self._n_threads)
            except AirgistError as error:
                self._engine = error
        if isinstance(self._engine, AirgistError):
            raise AirgistError(f"{path}: not recognised: {self._engine}")
        return self._engine
