"""Runs any engine over windows, and decodes a window again in parts where it looped or skipped."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from airgist.audio.windows import Window
from airgist.recognition import guards
from airgist.recognition.engine import Engine, Hypothesis

MOST_SPLITS = 3  # of one window, one inside another; bounds the cost of audio that nothing can decode
_LOUDEST, _STEP = 3.99, np.float32(2**-13)  # a window is kept for a retry in 16 bits

IsSung = Callable[[int, Hypothesis], bool]  # takes the start of a window, and its hypothesis


def _never_sung(_start: int, _hypothesis: Hypothesis) -> bool:
    return False


class Recognised(NamedTuple):
    """The words of a window, or of one of the parts into which it was cut."""

    start: int
    end: int
    hypothesis: Hypothesis
    model: str
    sung: bool = False  # its words were dropped as lyrics


class Job:
    """A window on its way through an engine. It is its own key there, so that inputs can share the engine's batches."""

    def __init__(self, window: Window, is_sung: IsSung, names: Sequence[str], n_splits: int) -> None:
        self.is_sung, self.names, self.n_splits = is_sung, names, n_splits
        self.parts: list[Job] = []  # that are decoded in its stead
        self.result: Recognised | None = None
        self._packed = window._replace(samples=(np.clip(window.samples, -_LOUDEST, _LOUDEST) / _STEP).astype(np.int16))

    @property
    def is_finished(self) -> bool:
        return all(part.is_finished for part in self.parts) if self.parts else self.result is not None

    def window(self) -> Window:
        return self._packed._replace(samples=self._packed.samples * _STEP)

    def results(self) -> list[Recognised]:
        """Return what has been recognised of it, in order of time."""
        return [self.result] if self.result else [result for part in self.parts for result in part.results()]


class Recogniser:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def submit(
        self, window: Window, is_sung: IsSung = _never_sung, names: Sequence[str] = (), n_splits: int = 0
    ) -> Job:
        """Start on a window. It is finished as later windows fill its batch, or by `finish`."""
        job = Job(window, is_sung, names, n_splits)
        self._review(self._engine.submit(job, window.samples, names))
        return job

    def finish(self, job: Job) -> list[Recognised]:
        while not job.is_finished:
            self._review(self._engine.drain())
        return job.results()

    def _review(self, finished: dict[Hashable, Hypothesis]) -> None:
        for job, hypothesis in finished.items():
            assert isinstance(job, Job)
            window = job.window()
            # The job lets go of its caller, or the two would hold their samples until a full garbage collection.
            is_sung, job.is_sung = job.is_sung, _never_sung
            sung = is_sung(window.start, hypothesis)
            if sung or guards.is_invented(hypothesis):
                hypothesis = hypothesis._replace(words=[])
            elif hypothesis.timed:
                if job.n_splits < MOST_SPLITS and (cut := guards.retry_cut(window, hypothesis, job.n_splits > 0)):
                    halves = window.part(0, cut), window.part(cut, len(window.samples))
                    job.parts = [self.submit(half, is_sung, job.names, job.n_splits + 1) for half in halves]
                    continue
                hypothesis = hypothesis._replace(words=guards.grounded(window, hypothesis.words))
            job.result = Recognised(window.start, window.end, hypothesis, self._engine.name, sung)
