"""The one pipeline: samples in, records out, in order of time and in memory that does not grow."""

from typing import NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist.audio.level import Level, measure_level
from airgist.audio.windows import Window, WindowCutter
from airgist.core import confidence
from airgist.core.clock import to_samples
from airgist.core.segments import NOISE, SHORTEST_NOISE, SPEECH, Segment
from airgist.core.words import UNKNOWN, Word
from airgist.lexicon import make_word
from airgist.recognition.engine import Engine
from airgist.recognition.recogniser import Recognised, Recogniser

_LEAST_SPREAD_DB = 3.0


class Chunk(NamedTuple):
    """The words of one window."""

    start: int
    end: int
    words: list[Word]
    model: str
    level: Level


Record = Chunk | Segment


class Pipeline:
    """To resume after a stop, make a new one at `checkpoint` and feed it the samples from there on."""

    def __init__(self, engine: Engine, start: int = 0, deadline_s: float = 600) -> None:
        """No window waits for its batch to fill while more than `deadline_s` of input goes by."""
        self.checkpoint = start
        self._engine = engine
        self._position = start
        self._deadline = to_samples(deadline_s)
        self._cutter = WindowCutter(start)
        self._recogniser = Recogniser(engine)
        self._segmented = start
        self._speech: Segment | None = None

    def feed(self, samples: Floats) -> list[Record]:
        self._position += len(samples)
        recognised = self._submit(self._cutter.feed(samples))
        since = self._recogniser.waiting_since
        if since is not None and self._position - since > self._deadline:
            recognised += self._recogniser.drain()
        return self._records(recognised)

    def gap(self, n_samples: int) -> list[Record]:
        """Input was lost. Positions move on, and no word spans the gap."""
        records = self.flush()
        self.checkpoint = self._segmented = self._position = self._position + n_samples
        self._cutter = WindowCutter(self._position)
        return records

    def flush(self) -> list[Record]:
        """Finish everything that has been fed."""
        records = self._records(self._submit(self._cutter.flush()) + self._recogniser.drain())
        if self._speech and self._position - self._speech.end < SHORTEST_NOISE:
            self._speech.end = self._position
        self.checkpoint = self._position
        return records + self._close_segments(self._position)

    def _submit(self, windows: list[Window]) -> list[Recognised]:
        # Hiss, hum and tones never reach the engine: unlike speech, their power does not come and go.
        varying = [
            w
            for w in windows
            if np.convolve(w.activity.power_db - np.median(w.activity.power_db), np.full(10, 0.1)).max()
            > _LEAST_SPREAD_DB
        ]
        return [recognised for window in varying for recognised in self._recogniser.submit(window)]

    def _records(self, recognised: list[Recognised]) -> list[Record]:
        records: list[Record] = []
        for window, hypothesis in recognised:
            words = [
                make_word(
                    text,
                    window.start + start,
                    window.start + end,
                    confidence.from_tokens(p) if p else UNKNOWN,
                )
                for text, start, end, p in hypothesis.words
            ]
            for word in words:
                if not self._speech or word.start - self._speech.end >= SHORTEST_NOISE:
                    start = (
                        word.start
                        if self._speech or word.start - self._segmented >= SHORTEST_NOISE
                        else self._segmented
                    )
                    records += self._close_segments(start)
                    self._speech = Segment(start, word.end, SPEECH)
                self._speech.end = word.end
            if words:
                records.append(Chunk(window.start, window.end, words, self._engine.name, measure_level(window)))
            self.checkpoint = window.end
        return records

    def _close_segments(self, end: int) -> list[Record]:
        segments: list[Record] = [self._speech] if self._speech else []
        start = self._speech.end if self._speech else self._segmented
        if start < end:
            segments.append(Segment(start, end, NOISE))
        self._speech, self._segmented = None, end
        return segments
