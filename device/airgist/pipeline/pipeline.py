"""The one pipeline: samples in, records out, in order of time and in memory that does not grow.

partition ─► repeats ─► windows cut at pauses ─► engine ─► second look ─► words and segments ─► adverts
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from airgist.audio import Floats, prosody
from airgist.audio.condition import Condition, measure, normalised
from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.partition.partitioner import Labels, Partitioner
from airgist.audio.repeats.index import Match
from airgist.audio.windows import Stretch, WindowCutter
from airgist.core.text.words import Word
from airgist.core.units import to_samples
from airgist.lexicon.languages import ENGLISH
from airgist.pipeline import labelling
from airgist.pipeline.adverts import AdvertSpotter
from airgist.pipeline.memory import Memory
from airgist.pipeline.records import Chunk, Record
from airgist.pipeline.reuse import Part, divide
from airgist.recognition.calibration.networks import calibrated
from airgist.recognition.engine import Engine, Hypothesis
from airgist.recognition.recogniser import Recognised, Recogniser
from airgist.recognition.singing import is_sung
from airgist.recognition.words import Calibrate, words_of

_LONGEST_PIECE = to_samples(420)  # a chorus or a loop that comes again within one piece of music is no repeat


class _Waiting(NamedTuple):
    """A window whose words, or those of one before it, are not yet known."""

    start: int
    end: int
    shift: int  # from the repeat index's clock to the input's
    labels: Labels
    tracks: Floats | None  # of prosody, if it is spoken
    matches: list[Match]
    parts: list[tuple[Part, Condition]]


class Pipeline:
    """To resume after a stop, make a new one at `checkpoint` and feed it the samples from there on."""

    def __init__(
        self,
        engine: Engine,
        start: int = 0,
        deadline_s: float = 600,
        memory: Memory | None = None,
        partitioner: Callable[[], Partitioner] = Partitioner,
        calibrate: Calibrate = calibrated,
    ) -> None:
        """No window waits for its batch to fill while more than `deadline_s` of input goes by."""
        self.checkpoint = self._position = self._music_since = start
        self._deadline = to_samples(deadline_s)
        self._memory, self._shares_memory = memory or Memory(), memory is not None
        self._partitioner, self._calibrate = partitioner, calibrate
        self._language = ENGLISH  # of the latest words, which those of a repeat are taken to share
        self._cutter = WindowCutter(start, partitioner())
        self._recogniser = Recogniser(engine)
        self._adverts = AdvertSpotter(self._memory)
        self._waiting: deque[_Waiting] = deque()
        self._recognised: deque[Recognised] = deque()

    def feed(self, samples: Floats) -> list[Record]:
        self._position += len(samples)
        for stretch in self._cutter.feed(samples):
            self._submit(stretch)
        overdue = self._waiting and self._position - self._waiting[0].start > self._deadline
        return self.hurry() if overdue else self._release()

    def hurry(self) -> list[Record]:
        """Finish the windows that wait for their batch to fill."""
        self._recognised += self._recogniser.drain()
        return self._release()

    def change_engine(self, open_engine: Callable[[], Engine]) -> Engine:
        """Between windows. The old engine is let go before the new one is opened."""
        self._recognised += self._recogniser.drain()
        del self._recogniser
        self._recogniser = Recogniser(engine := open_engine())
        return engine

    def close(self) -> None:
        """No more samples will come. The last windows wait in the engine for another input to fill their batch."""
        for stretch in self._cutter.flush():
            self._submit(stretch)
        self._cutter = WindowCutter(self._position, self._partitioner())
        if not self._shares_memory:
            self._memory.index.forget_landmarks()

    @property
    def is_waiting(self) -> bool:
        self._recognised += self._recogniser.release()
        return self._recogniser.waiting_since is not None

    def flush(self) -> list[Record]:
        """Finish everything that has been fed."""
        return self.gap(0)

    def gap(self, n_samples: int) -> list[Record]:
        """Input was lost. Positions move on, and no word spans the gap."""
        for stretch in self._cutter.flush():
            self._submit(stretch)
        self._recognised += self._recogniser.drain()
        records = [*self._release(), *self._adverts.flush()]
        self.checkpoint = self._position = self._music_since = self._position + n_samples
        self._cutter = WindowCutter(self._position, self._partitioner())
        return records

    def _submit(self, stretch: Stretch) -> None:
        window, index = stretch.window, self._memory.index
        shift = window.start - index.now
        matches = index.hear(stretch.frames, stretch.spoken, min(window.start - self._music_since, _LONGEST_PIECE))
        if (last_break := labelling.last_break_in_music(stretch.labels)) is not None:
            self._music_since = window.start + last_break
        parts = []
        for part in divide(window, matches) if stretch.spoken else []:
            piece = window.part(part.start, part.end)
            pitch_hz = stretch.frames.pitch_hz[part.start // FRAME_SAMPLES : part.end // FRAME_SAMPLES]
            condition = measure(piece, pitch_hz, stretch.telephone)
            parts.append((part, condition))
            if part.lag is None:
                self._recognised += self._recogniser.submit(
                    normalised(piece, condition), partial(_is_sung, window.start, stretch.labels)
                )
        tracks = prosody.tracks(stretch.frames) if parts else None
        self._waiting.append(_Waiting(window.start, window.end, shift, stretch.labels, tracks, matches, parts))

    def _release(self) -> list[Record]:
        records: list[Record] = []
        unfinished = self._recogniser.waiting_since
        while self._waiting and (unfinished is None or unfinished >= self._waiting[0].end):
            waiting = self._waiting.popleft()
            chunks = [self._chunk(waiting, *part) for part in waiting.parts]
            words = [word for chunk in chunks for word in chunk.words]
            self._memory.keep(waiting.start - waiting.shift, waiting.end - waiting.shift, waiting.shift, words)
            segments = labelling.segments(waiting.start, waiting.end, waiting.labels, words, waiting.matches)
            records += [chunk for chunk in chunks if chunk.words]
            records += [*segments, *self._adverts.feed(waiting.shift, waiting.matches, segments, words)]
            self.checkpoint = waiting.end
        return records

    def _chunk(self, waiting: _Waiting, part: Part, condition: Condition) -> Chunk:
        start, end = waiting.start + part.start, waiting.start + part.end
        if part.lag is None:
            model, words = self._recognised[0].model, self._recognised_words(end, condition)
        else:
            shift = waiting.shift + part.lag
            model, words = None, self._memory.words(start - shift, end - shift, shift, self._language)
        assert waiting.tracks is not None
        sound = prosody.by_word(waiting.tracks, waiting.start, words)
        return Chunk(start, end, words, model, condition, sound, self._language)

    def _recognised_words(self, end: int, condition: Condition) -> list[Word]:
        words: list[Word] = []
        while self._recognised and self._recognised[0].start < end:
            if (recognised := self._recognised.popleft()).hypothesis.words:
                words += words_of(recognised, condition, self._calibrate)
                self._language = recognised.hypothesis.language
        return words


def _is_sung(origin: int, labels: Labels, start: int, hypothesis: Hypothesis) -> bool:
    return is_sung(hypothesis, labels.cut((start - origin) // FRAME_SAMPLES))
