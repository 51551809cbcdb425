"""Runs any engine over windows: tries again where it failed and restores their order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from airgist.audio.windows import Window
from airgist.recognition import guards
from airgist.recognition.engine import Engine, Hypothesis

_MOST_SPLITS = 3  # of one window, one inside another; bounds the cost of audio that nothing can decode
_keys = count()  # shared, so that windows left in an engine by an abandoned input are never taken for ours


SecondLook = Callable[[int, Hypothesis], bool]  # given a window's start and what was heard in it


class Recognised(NamedTuple):
    start: int
    end: int
    hypothesis: Hypothesis
    model: str


@dataclass
class _Job:
    window: Window
    is_sung: SecondLook
    n_splits: int = 0
    key: int = field(default_factory=_keys.__next__)
    hypothesis: Hypothesis | None = None


class Recogniser:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._jobs: list[_Job] = []  # in order of time

    @property
    def waiting_since(self) -> int | None:
        """The start of the oldest window that has not come out."""
        return self._jobs[0].window.start if self._jobs else None

    def submit(self, window: Window, is_sung: SecondLook = lambda *_: False) -> list[Recognised]:
        self._jobs.append(_Job(window, is_sung))
        self._start(self._jobs[-1])
        return self._release()

    def drain(self) -> list[Recognised]:
        while any(job.hypothesis is None for job in self._jobs):
            self._review(self._engine.drain())
        return self._release()

    def _start(self, job: _Job) -> None:
        self._review(self._engine.submit(job.key, job.window.samples))

    def _review(self, finished: dict[int, Hypothesis]) -> None:
        for job in [job for job in self._jobs if job.key in finished]:
            window, hypothesis = job.window, finished[job.key]
            if guards.is_invented(hypothesis) or job.is_sung(window.start, hypothesis):
                job.hypothesis = hypothesis._replace(words=[])
            elif job.n_splits < _MOST_SPLITS and (cut := guards.second_try(window, hypothesis)):
                parts = [
                    _Job(window.part(*span), job.is_sung, job.n_splits + 1)
                    for span in ((0, cut), (cut, len(window.samples)))
                ]
                i = [other.key for other in self._jobs].index(job.key)
                self._jobs[i : i + 1] = parts
                for part in parts:
                    self._start(part)
            else:
                job.hypothesis = hypothesis._replace(words=guards.grounded(window, hypothesis.words))

    def _release(self) -> list[Recognised]:
        released = []
        while self._jobs and (hypothesis := self._jobs[0].hypothesis):
            window = self._jobs.pop(0).window
            released.append(Recognised(window.start, window.end, hypothesis, self._engine.name))
        return released
