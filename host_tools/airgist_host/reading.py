"""Turns files into recordings, loading the model once and only if there is audio."""

import os
from collections import deque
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
    from airgist_host.listening import Listening

_MOST_BEGUN = 24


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
        return self._finish(self._start(path))

    def read_all(self, paths: list[Path]) -> Iterator[Recording | AirgistError | OSError]:
        """In order. Files that share no memory overlap, so that the engine's batches stay full."""
        begun: deque[Recording | Listening | AirgistError | OSError] = deque()
        for i, path in enumerate(paths, 1):
            try:
                begun.append(self._start(path))
            except (AirgistError, OSError) as error:
                begun.append(error)
            may_wait = i < len(paths) and not self._memory
            while begun:
                first = begun[0]
                waits = not isinstance(first, Recording | Exception) and first.pipeline.is_waiting
                if waits and may_wait and len(begun) < _MOST_BEGUN:
                    break
                begun.popleft()
                yield first if isinstance(first, Exception) else self._finish(first)

    def _start(self, path: Path) -> "Recording | Listening":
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
        from airgist_host.listening import Listening

        with AudioFile(path) as audio:
            pipeline = Pipeline(self.engine_for(path), memory=self._memory)
            with progress_bar(path.name, audio.stated_s) as advance:
                return Listening(path, audio, pipeline, advance)

    def _finish(self, begun: "Recording | Listening") -> Recording:
        if isinstance(begun, Recording):
            return begun
        recording = begun.finish(self._earlier or [])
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
