"""Runs any engine over windows: tries again where it failed and restores their order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from airgist.audio.windows import Window
from airgist.recognition import guards
from airgist.recognition.engine import Engine, Hypothesis

_MOST_SPLITS = 3  # of one window, one inside another; bounds the cost of audio that nothing can decode
_LOUDEST, _STEP = 3.99, np.float32(2**-13)  # a window is kept for a second try in 16 bits
# Recognisers may share an engine, which fills one batch with the end of one input and the start of the next.
_keys = count()
_started: "WeakValueDictionary[int, _Job]" = WeakValueDictionary()  # an abandoned input's jobs drop out


SecondLook = Callable[[int, Hypothesis], bool]  # given a window's start and what was heard in it


class Recognised(NamedTuple):
    start: int
    end: int
    hypothesis: Hypothesis
    model: str


@dataclass(eq=False)
class _Job:
    window: Window
    is_sung: SecondLook
    names: Sequence[str]
    n_splits: int = 0
    parts: "list[_Job]" = field(default_factory=list)  # that are decoded in its stead
    hypothesis: Hypothesis | None = None


class Recogniser:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._jobs: list[_Job] = []  # in order of time

    @property
    def waiting_since(self) -> int | None:
        """The start of the oldest window that has not come out."""
        return self._jobs[0].window.start if self._jobs else None

    def submit(
        self, window: Window, is_sung: SecondLook = lambda *_: False, names: Sequence[str] = ()
    ) -> list[Recognised]:
        self._jobs.append(_Job(window, is_sung, names))
        self._start(self._jobs[-1])
        return self.release()

    def drain(self) -> list[Recognised]:
        released = self.release()
        while self._jobs:
            self._review(self._engine.drain())
            released += self.release()
        return released

    def release(self) -> list[Recognised]:
        """What is finished and has nothing unfinished before it."""
        released = []
        while self._jobs and (self._jobs[0].parts or self._jobs[0].hypothesis):
            job = self._jobs.pop(0)
            self._jobs[:0] = job.parts
            if job.hypothesis:
                released.append(Recognised(job.window.start, job.window.end, job.hypothesis, self._engine.name))
        return released

    def _start(self, job: _Job) -> None:
        _started[key := next(_keys)] = job
        samples = job.window.samples
        job.window = job.window._replace(samples=(np.clip(samples, -_LOUDEST, _LOUDEST) / _STEP).astype(np.int16))
        self._review(self._engine.submit(key, samples, job.names))

    def _review(self, finished: dict[int, Hypothesis]) -> None:
        for key in sorted(finished):
            if not (job := _started.pop(key, None)):
                continue
            window, hypothesis = job.window, finished[key]
            if guards.is_invented(hypothesis) or job.is_sung(window.start, hypothesis):
                job.hypothesis = hypothesis._replace(words=[])
            elif not hypothesis.timed:
                job.hypothesis = hypothesis
            elif job.n_splits < _MOST_SPLITS and (cut := guards.second_try(window, hypothesis, job.n_splits > 0)):
                window = window._replace(samples=window.samples * _STEP)
                job.parts = [
                    replace(job, window=window.part(*span), n_splits=job.n_splits + 1, parts=[])
                    for span in ((0, cut), (cut, len(window.samples)))
                ]
                for part in job.parts:
                    self._start(part)
            else:
                job.hypothesis = hypothesis._replace(words=guards.grounded(window, hypothesis.words))
