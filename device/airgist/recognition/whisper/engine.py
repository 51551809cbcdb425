"""Greedy decoding with continuous batching: a finished window's row goes to the next window."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from airgist.audio import Floats
from airgist.recognition.engine import Hypothesis
from airgist.recognition.whisper.decoder import Decoder
from airgist.recognition.whisper.encoder import Encoder, Encoding
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.language import LanguageDetector
from airgist.recognition.whisper.row import Row

_ROWS_PER_WORKER = 3
_MOST_CONTEXT_TOKENS = 24  # each costs a step

_T = TypeVar("_T")
_Finished = dict[Hashable, Hypothesis]


class WhisperEngine:
    """Where there are threads and windows enough, one thread decodes and each of the others encodes a window.

    That gains more than sharing one window among them, and leaves the caller's thread to read and cut the next.
    """

    def __init__(self, path: Path, n_threads: int, n_rows: int | None, language: str | None = None) -> None:
        folder = ModelFolder(path)
        # More rows share the reading of the weights. Only beside large weights is their own memory no matter.
        is_large = folder.manifest.width > 512
        self._n_rows = n_rows = n_rows or (12 if is_large else 8)
        overlaps = n_threads > 1 and n_rows >= 2 * _ROWS_PER_WORKER
        # A small model's encoder is under half of the work, so it leaves a thread to the rest.
        n_workers = min(n_threads - (not is_large), n_rows // _ROWS_PER_WORKER) if overlaps else 1
        self._encoding, self._decoding = (ThreadPoolExecutor(n) if overlaps else None for n in (n_workers, 1))
        self._most_coming = n_workers + 2 if overlaps else 0
        self.name = folder.manifest.name
        self._vocabulary = folder.vocabulary
        self._detector = LanguageDetector(folder.manifest, language)
        self._encoder = Encoder(folder, max(1, (n_threads - overlaps) // n_workers))
        self._decoder = Decoder(folder, max(1, n_threads - n_workers * overlaps), n_rows, self._encoder.most_frames)
        self._coming: deque[Callable[[], _Finished]] = deque()
        self._rows: list[Row] = []

    def submit(self, key: Hashable, samples: Floats, names: Sequence[str] = ()) -> _Finished:
        encoded = _begin(self._encoding, partial(self._encoder.encode, samples))
        self._coming.append(
            _begin(self._decoding, partial(self._load, key, len(samples), self._context(names), encoded))
        )
        return self._collect_down_to(self._most_coming)

    def drain(self) -> _Finished:
        return self._collect_down_to(0) | self._decode_down_to(0)

    def _context(self, names: Sequence[str]) -> list[int]:
        """The first names, as many as fit."""
        tokens: list[int] = []
        for name in names:
            more = self._vocabulary.encode(f"{name},")
            tokens += more * (len(tokens) + len(more) <= _MOST_CONTEXT_TOKENS)
        if not tokens:
            return []
        return [self._vocabulary.manifest.context_token, *tokens]

    def _collect_down_to(self, n_coming: int) -> _Finished:
        """By count, not by what happens to be ready, so that every run gives the same results in the same order."""
        finished: _Finished = {}
        while len(self._coming) > n_coming:
            finished |= self._coming.popleft()()
        return finished

    def _load(self, key: Hashable, n_samples: int, context: list[int], encoded: Callable[[], Encoding]) -> _Finished:
        self._decoder.load(len(self._rows), encoding := encoded())
        self._rows.append(Row(key, n_samples, encoding.sizes, self._vocabulary, context))
        return self._decode_down_to(self._n_rows - 1)

    def _decode_down_to(self, n_rows: int) -> _Finished:
        finished, rows = {}, self._rows
        while len(rows) > n_rows:
            posteriors, attention = self._decoder.step([row.next_token for row in rows], [row.position for row in rows])
            for row, its_posteriors in zip(rows, posteriors, strict=True):
                if row.is_opening and self._detector.is_multilingual:
                    row.speak(self._detector.detect(its_posteriors, row.n_samples))
            for i in reversed(range(len(rows))):
                if rows[i].advance(posteriors[i], attention[i]):
                    finished[rows[i].key] = rows[i].hypothesis()
                    self._free(i)
        return finished

    def _free(self, i: int) -> None:
        last = self._rows.pop()
        if i < len(self._rows):
            self._rows[i] = last
            self._decoder.move(len(self._rows), i)


def _begin(pool: ThreadPoolExecutor | None, work: Callable[[], _T]) -> Callable[[], _T]:
    """What waits for the work's result. With no pool, that also does it."""
    return pool.submit(work).result if pool else work
