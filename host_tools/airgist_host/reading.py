"""Turns files into recordings, loading the model once and only if there is audio."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.errors import AirgistError
from airgist.recognition.catalogue import open_engine
from airgist_host import transcripts
from airgist_host.progress import progress_bar
from airgist_host.recording import Recording

if TYPE_CHECKING:
    from airgist.pipeline.memory import Memory
    from airgist.recognition.engine import Engine


class Reader:
    def __init__(self, model: str, n_threads: int | None) -> None:
        self._model = model
        self._n_threads = n_threads or os.cpu_count() or 1
        self._engine: Engine | AirgistError | None = None
        self._memory: Memory | None = None
        self._earlier: list[Recording] | None = None

    @contextmanager
    def remembering(self, index: Path | None, across_files: bool) -> Iterator[None]:
        """Without either, each file stands alone. Across files, an advert is also labelled in the earlier ones."""
        if index or across_files:
            from airgist.pipeline.memory import Memory

            self._memory = Memory.load(index) if index else Memory()
            self._earlier = [] if across_files else None
        yield
        if index and self._memory:
            self._memory.save(index)

    def read(self, path: Path) -> Recording:
        n_bytes = path.stat().st_size
        if path.is_dir():
            raise AirgistError(f"{path}: is a folder. Name the files in it.")
        if not path.is_file():
            raise AirgistError(f"{path}: is a pipe or a device. Save it to a file first.")
        if not n_bytes:
            raise AirgistError(f"{path}: is empty.")
        return transcripts.read_transcript(path) if path.suffix.lower() in transcripts.SUFFIXES else self._listen(path)

    def _listen(self, path: Path) -> Recording:
        from airgist.audio.files import AudioFile  # text alone needs neither PyAV nor numpy
        from airgist.pipeline import Pipeline
        from airgist_host.listening import listen

        with AudioFile(path) as audio:
            pipeline = Pipeline(self.engine_for(path), memory=self._memory)
            with progress_bar(path.name, audio.stated_s) as advance:
                recording = listen(path, audio, pipeline, advance, self._earlier or [])
        if self._memory:
            self._memory.next_input()
        if self._earlier is not None:
            self._earlier.append(recording)
        return recording

    def engine_for(self, path: Path) -> "Engine":
        """A model that failed is not tried again for the next file."""
        if self._engine is None:
            try:
                self._engine = open_engine(self._model, self._n_threads)
            except AirgistError as error:
                self._engine = error
        if isinstance(self._engine, AirgistError):
            raise AirgistError(f"{path}: not recognised: {self._engine}")
        return self._engine
