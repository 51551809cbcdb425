"""Decodes with continuous batching: a finished window's row goes to the next window."""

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
from airgist.recognition.whisper.threads import plan_threads

_WIDEST_SMALL_MODEL = 512
_N_ROWS = 12  # more share one pass over the weights, but each takes memory. onnxruntime multiplies six at a time
_SPARE_WINDOWS = 2  # on their way, beyond one for each encoder, so that no thread waits
_MOST_CONTEXT_TOKENS = 24  # each costs a step

_T = TypeVar("_T")
_Finished = dict[Hashable, Hypothesis]


class WhisperEngine:
    """Where there are threads and windows enough, one thread decodes and each of the others encodes a window.

    That gains more than sharing one window among them, and leaves the caller's thread to read and cut the next.
    """

    def __init__(self, path: Path, n_threads: int, n_rows: int | None, language: str | None = None) -> None:
        folder = ModelFolder(path)
        is_large = folder.manifest.width > _WIDEST_SMALL_MODEL
        self._n_rows = n_rows or _N_ROWS
        plan = plan_threads(n_threads, self._n_rows, is_large)
        self._encoding = ThreadPoolExecutor(plan.n_encoders) if plan.overlaps else None
        self._decoding = ThreadPoolExecutor(1) if plan.overlaps else None
        self._most_coming = plan.n_encoders + _SPARE_WINDOWS if plan.overlaps else 0
        self.name = folder.manifest.name
        self._vocabulary = folder.vocabulary
        self._detector = LanguageDetector(folder.manifest, language)
        self._encoder = Encoder(folder, plan.n_encoder_threads)
        self._decoder = Decoder(folder, plan.n_decoder_threads, self._n_rows, self._encoder.most_frames)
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
        """Return the tokens of the first names, as many as fit."""
        tokens: list[int] = []
        for name in names:
            more = self._vocabulary.encode(f"{name},")
            if len(tokens) + len(more) <= _MOST_CONTEXT_TOKENS:
                tokens += more
        if not tokens:
            return []
        return [self._vocabulary.manifest.context_token, *tokens]

    def _collect_down_to(self, n_coming: int) -> _Finished:
        """Collect by count, not by what happens to be ready, so that every run gives the same results in order."""
        finished: _Finished = {}
        while len(self._coming) > n_coming:
            finished |= self._coming.popleft()()
        return finished

    def _load(self, key: Hashable, n_samples: int, context: list[int], encoded: Callable[[], Encoding]) -> _Finished:
        encoding = encoded()
        self._decoder.load(len(self._rows), encoding)
        self._rows.append(Row(key, n_samples, encoding.sizes, self._vocabulary, context))
        return self._decode_down_to(self._n_rows - 1)

    def _decode_down_to(self, n_rows: int) -> _Finished:
        finished, rows = {}, self._rows
        while len(rows) > n_rows:
            step = self._decoder.step([row.next_token for row in rows], [row.position for row in rows])
            for row, posteriors in zip(rows, step.posteriors, strict=True):
                if row.is_opening and self._detector.is_multilingual:
                    row.speak(self._detector.detect(posteriors, row.n_samples))
            for i in reversed(range(len(rows))):
                if rows[i].advance(step.posteriors[i], step.alignment[i]):
                    finished[rows[i].key] = rows[i].hypothesis()
                    self._free(i)
        return finished

    def _free(self, i: int) -> None:
        last = self._rows.pop()
        if i < len(self._rows):
            self._rows[i] = last
            self._decoder.move(len(self._rows), i)


def _begin(pool: ThreadPoolExecutor | None, work: Callable[[], _T]) -> Callable[[], _T]:
    """Return a function that waits for the work's result. With no pool, that function also does the work."""
    return pool.submit(work).result if pool else work
