"""Turns files into recordings, loading the model once and only if there is audio."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from airgist.analysis.analyst import Analyst
from airgist.errors import AirgistError
from airgist.lexicon.languages import LANGUAGES, language_code
from airgist.lexicon.words import in_language
from airgist.recognition.catalogue import MODELS, for_language, open_engine, second_pass_share
from airgist.recognition.voices.choice import open_voices
from airgist_host.inputs.recording import Recording
from airgist_host.inputs.transcripts import formats
from airgist_host.messages import complain
from airgist_host.progress import progress_bar

if TYPE_CHECKING:
    from airgist.analysis.choices import Choices
    from airgist.audio.files import AudioFile
    from airgist.pipeline.memory import Memory
    from airgist.recognition.engine import Engine
    from airgist.recognition.voices.encoder import VoiceEncoder
    from airgist_host.inputs.audio import FileRecognition

_MOST_BEGUN = 24  # files whose last windows may wait in the engine for a full batch


class _Fed(NamedTuple):
    """This file has all been read, but its last windows may still be in the engine."""

    audio: "AudioFile"
    recognition: "FileRecognition"


class Loader:
    def __init__(self, model: str, n_threads: int | None, language: str | None = None, voices: str = "") -> None:
        self._voices = voices
        self._language = language_code(language) if language else None
        self._model = for_language(model, self._language) if language else model
        self._n_threads = n_threads or os.cpu_count() or 1
        self._engines: dict[str, Engine | AirgistError] = {}
        self._memory: Memory | None = None
        self.analyst = Analyst(on_fault=complain, n_threads=self._n_threads)

    @cached_property
    def voices(self) -> "VoiceEncoder | None":
        return open_voices(self._voices, complain)

    @contextmanager
    def remembering(self, index: Path | None, across_files: bool) -> Iterator[None]:
        """Share repeats through an index, or across files."""
        if index or across_files:
            from airgist.pipeline.memory import Memory

            self._memory = Memory.load(index) if index else Memory()
        yield
        if index and self._memory:
            self._memory.save(index)

    def read(self, path: Path, choices: "Choices | None" = None) -> Recording:
        """Read one file. With `choices`, it gets the second pass that they may ask for."""
        (result,) = self.read_all([path], choices)
        if isinstance(result, Exception):
            raise result
        return result

    def read_all(
        self, paths: list[Path], choices: "Choices | None" = None
    ) -> Iterator[Recording | AirgistError | OSError]:
        """Yield the files in order. Those that share no memory overlap, so that the engine's batches stay full."""
        larger = self._larger_model() if choices and choices.refine else None
        begun: deque[Recording | _Fed | AirgistError | OSError] = deque()
        for i, path in enumerate(paths, 1):
            try:
                begun.append(self._start(path, [each for each in begun if isinstance(each, _Fed)]))
            except (AirgistError, OSError) as error:
                begun.append(error)
            may_wait = i < len(paths) and not self._memory
            while begun:
                first = begun[0]
                waits = isinstance(first, _Fed) and first.recognition.is_waiting
                if waits and may_wait and len(begun) < _MOST_BEGUN:
                    break
                begun.popleft()
                try:
                    result = first if isinstance(first, Exception) else self._finish(first, larger, choices)
                except (AirgistError, OSError) as error:
                    result = error
                yield result

    def read_reporting(
        self, paths: list[Path], faults: list[Exception], choices: "Choices | None" = None
    ) -> Iterator[Recording]:
        """Yield the recordings, and report their faults and add them to a list. One bad file stops no other."""
        for recording in self.read_all(paths, choices):
            if isinstance(recording, Exception):
                faults.append(recording)
                complain(recording)
                continue
            yield recording
            for line in recording.unread:
                complain(line)
            if recording.fault:
                faults.append(AirgistError(recording.fault))
                complain(recording.fault)

    def _larger_model(self) -> str:
        if self._model not in MODELS or not (larger := MODELS[self._model].larger):
            able = ", ".join(name for name, entry in MODELS.items() if entry.larger)
            raise AirgistError(f"--refine needs a model that has a larger one: {able}.")
        return larger

    def _start(self, path: Path, earlier: list[_Fed]) -> Recording | _Fed:
        n_bytes = path.stat().st_size
        if path.is_dir():
            raise AirgistError(f"{path}: is a folder. Name the files in it.")
        if not path.is_file():
            raise AirgistError(f"{path}: is a pipe or a device. Save it to a file first.")
        if not n_bytes:
            raise AirgistError(f"{path}: is empty.")
        if path.suffix.lower() in formats.SUFFIXES:
            recording = formats.read_transcript(path)
            if self._language and self._language != recording.language:
                recording.transcript = in_language(recording.transcript, self._language)
                recording.language = self._language
            return recording
        from airgist.audio.files import AudioFile  # text alone needs neither PyAV nor numpy
        from airgist_host.inputs.audio import FileRecognition

        with AudioFile(path) as audio:
            recognition = FileRecognition(path, self.engine_for(path), self.analyst, self._memory, self.voices)
            with progress_bar(path.name, audio.stated_s) as advance:
                for _ in recognition.fed(audio.pieces(), advance):
                    for fed in earlier:
                        fed.recognition.gather()
        return _Fed(audio, recognition)

    def _finish(self, begun: Recording | _Fed, larger: str | None, choices: "Choices | None") -> Recording:
        if isinstance(begun, Recording):
            return begun
        from airgist_host.inputs.merging import merged

        lanes = begun.recognition.finish()
        for lane, part in lanes.items():
            if larger and choices and len(part.transcript) and part.language in LANGUAGES:
                from airgist_host.inputs.second_pass import refine

                engine = self.engine_for(part.path, larger)
                refine(part, lane, engine, second_pass_share(self._model), choices, self.analyst)
        recording = merged(list(lanes.values()))
        recording.fault, recording.unread = begun.audio.fault, begun.audio.unread
        if recording.language not in LANGUAGES:
            raise AirgistError(
                f"{recording.path}: is in a language that is not supported ({recording.language}). "
                f"If that is wrong, give --language with one of: {', '.join(LANGUAGES)}."
            )
        return recording

    def engine_for(self, path: Path, model: str | None = None) -> "Engine":
        """Return the engine. A model that failed is not tried again for the next file."""
        if (model := model or self._model) not in self._engines:
            try:
                self._engines[model] = open_engine(model, self._n_threads, language=self._language)
            except AirgistError as error:
                self._engines[model] = error
        if isinstance(engine := self._engines[model], AirgistError):
            raise AirgistError(f"{path}: not recognised: {engine}")
        return engine
