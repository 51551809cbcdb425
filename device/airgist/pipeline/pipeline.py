"""The one pipeline: samples in, records out, in order of time and in memory that does not grow.

partition ─► windows cut at pauses ─► repeats ─► engine ─► retries ─► words, turns and segments
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from airgist.audio import Floats, prosody
from airgist.audio.condition import Condition, measure
from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.partition.partitioner import Labels, Partitioner
from airgist.audio.repeats.index import Match
from airgist.audio.windows import Stretch, Window, WindowCutter
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import Word
from airgist.core.units import to_samples
from airgist.lexicon.languages import ENGLISH
from airgist.pipeline import labelling
from airgist.pipeline.holes import Voice
from airgist.pipeline.memory import Memory
from airgist.pipeline.records import Chunk, Output
from airgist.pipeline.reuse import Part, divide
from airgist.pipeline.transcription import Transcription
from airgist.pipeline.turns import Diariser
from airgist.recognition.engine import Engine
from airgist.recognition.recogniser import Recogniser

Punctuate = Callable[[list[Word], str], list[Word]]  # takes the words of a window, and their language

_LONGEST_PIECE = to_samples(420)  # a chorus or a loop that comes again within one piece of music is no repeat


class _Piece(NamedTuple):
    """A part of a spoken window."""

    part: Part
    condition: Condition
    transcription: Transcription | None  # None if it takes the words of an earlier airing
    window: Callable[[], Window]


class _Waiting(NamedTuple):
    """A window whose words, or those of one before it, are not yet known."""

    start: int
    end: int
    shift: int  # from the repeat index's clock to the input's
    labels: Labels
    tracks: Floats | None  # of prosody, if it is spoken
    matches: list[Match]
    voice: Voice
    pieces: list[_Piece]


class Pipeline:
    """To resume after a stop, make a new one at `checkpoint` and feed it the samples from there on."""

    def __init__(
        self,
        engine: Engine,
        start: int = 0,
        deadline_s: float = 600,
        memory: Memory | None = None,
        partitioner: Callable[[], Partitioner] = Partitioner,
        punctuate: Punctuate = lambda words, _: words,
        diariser: Diariser | None = None,
    ) -> None:
        """No window waits for its batch to fill while more than `deadline_s` of input goes by.

        Without a `diariser`, words have no speakers.
        """
        self.checkpoint = self._position = self._music_since = start
        self._deadline = to_samples(deadline_s)
        self._memory, self._shares_memory = memory or Memory(), memory is not None
        self._partitioner, self._punctuate, self._diariser = partitioner, punctuate, diariser
        self._language = ENGLISH  # of the latest words, which those of a repeat are taken to share
        self._cutter = WindowCutter(start, partitioner())
        self._recogniser = Recogniser(engine)
        self._waiting: deque[_Waiting] = deque()

    def feed(self, samples: Floats) -> list[Output]:
        self._position += len(samples)
        for stretch in self._cutter.feed(samples):
            self._submit(stretch)
        overdue = self._waiting and self._position - self._waiting[0].start > self._deadline
        return self.hurry() if overdue else self.release()

    def release(self) -> list[Output]:
        """Return the records of the oldest windows, as far as they are finished."""
        return [record for _ in range(self._advance()) for record in self._records(self._waiting.popleft())]

    def hurry(self) -> list[Output]:
        """Finish the windows that wait for their batch to fill."""
        self._advance(wait=True)
        return self.release()

    def change_engine(self, open_engine: Callable[[], Engine]) -> Engine:
        """Finish the waiting windows and go on with another engine. The old one is let go before that is opened."""
        self._advance(wait=True)
        del self._recogniser
        self._recogniser = Recogniser(engine := open_engine())
        return engine

    def close(self) -> None:
        """End the input. Its last windows wait in the engine for another input to fill their batch."""
        for stretch in self._cutter.flush():
            self._submit(stretch)
        self._cutter = WindowCutter(self._position, self._partitioner())
        if not self._shares_memory:
            self._memory.index.forget_landmarks()

    @property
    def is_waiting(self) -> bool:
        return self._advance() < len(self._waiting)

    def flush(self) -> list[Output]:
        """Finish everything that has been fed."""
        return self.gap(0)

    def gap(self, n_samples: int) -> list[Output]:
        """Finish what has been fed, and move the position on over lost input. No word spans the gap."""
        for stretch in self._cutter.flush():
            self._submit(stretch)
        records = self.hurry()
        self.checkpoint = self._position = self._music_since = self._position + n_samples
        self._cutter = WindowCutter(self._position, self._partitioner())
        return records

    def _submit(self, stretch: Stretch) -> None:
        window, index = stretch.window, self._memory.index
        shift = window.start - index.now
        n_ignored = min(window.start - self._music_since, _LONGEST_PIECE)
        matches = index.match_and_add(stretch.frames, stretch.spoken, n_ignored)
        if (last_break := labelling.last_break_in_music(stretch.labels)) is not None:
            self._music_since = window.start + last_break
        voice = Voice(stretch)
        pieces = [self._begin(stretch, part, voice) for part in divide(window, matches)] if stretch.spoken else []
        tracks = prosody.tracks(stretch.frames) if pieces else None
        self._waiting.append(_Waiting(window.start, window.end, shift, stretch.labels, tracks, matches, voice, pieces))

    def _begin(self, stretch: Stretch, part: Part, voice: Voice) -> _Piece:
        window = stretch.window.part(part.start, part.end)
        first, stop = part.start // FRAME_SAMPLES, -(-part.end // FRAME_SAMPLES)
        condition = measure(window, stretch.frames.pitch_hz[first:stop], stretch.telephone)
        if part.lag is not None:
            return _Piece(part, condition, None, lambda: window)
        transcription = Transcription(self._recogniser, window, condition, stretch.labels.cut(first, stop), voice)
        return _Piece(part, condition, transcription, transcription.window)

    def _advance(self, wait: bool = False) -> int:
        """Move every transcription on, and return how many of the oldest windows are finished."""
        finished = []
        for waiting in self._waiting:
            transcriptions = [piece.transcription for piece in waiting.pieces if piece.transcription]
            states = [transcription.advance(self._recogniser, wait) for transcription in transcriptions]
            finished.append(all(states))
        return [*finished, False].index(False)

    def _records(self, waiting: _Waiting) -> list[Output]:
        chunks = [self._chunk(waiting, piece) for piece in waiting.pieces]
        words = [word for chunk in chunks for word in chunk.words]
        self._memory.keep(waiting.start - waiting.shift, waiting.end - waiting.shift, waiting.shift, words)
        unclear = [
            span
            for piece, chunk in zip(waiting.pieces, chunks, strict=True)
            for span in _unclear(waiting, piece, chunk)
        ]
        repeats = [SampleSpan(waiting.start + match.start, waiting.start + match.end) for match in waiting.matches]
        findings = labelling.Findings(words, unclear, repeats)
        segments = labelling.segments(SampleSpan(waiting.start, waiting.end), waiting.labels, findings)
        self.checkpoint = waiting.end
        return [*(chunk for chunk in chunks if chunk.words), *segments]

    def _chunk(self, waiting: _Waiting, piece: _Piece) -> Chunk:
        start, end = waiting.start + piece.part.start, waiting.start + piece.part.end
        if transcription := piece.transcription:
            self._language = transcription.language or self._language
            model, words = transcription.model, self._punctuate(transcription.words, self._language)
        else:
            shift = waiting.shift + (piece.part.lag or 0)
            model, words = None, self._memory.words(start - shift, end - shift, shift, self._language)
        assert waiting.tracks is not None
        sound = prosody.by_word(waiting.tracks, waiting.start, words)
        labels = waiting.labels.cut(piece.part.start // FRAME_SAMPLES)
        turns = self._diariser.label(piece.window(), labels, words) if self._diariser and words else []
        return Chunk(start, end, words, model, piece.condition, sound, self._language, turns)


def _unclear(waiting: _Waiting, piece: _Piece, chunk: Chunk) -> list[SampleSpan]:
    """Return where a piece has speech and no words. A repeat is unclear where its earlier airing was."""
    if piece.transcription:
        return piece.transcription.unclear
    return waiting.voice.holes(SampleSpan(chunk.start, chunk.end), chunk.words)
