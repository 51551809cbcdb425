"""Greedy decoding with continuous batching: a finished window's row goes to the next window."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from airgist.audio import Floats
from airgist.recognition.engine import Hypothesis
from airgist.recognition.whisper.decoder import Decoder
from airgist.recognition.whisper.encoder import Encoder, Encoding
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.language import LanguageDetector
from airgist.recognition.whisper.row import Row

_ROWS_PER_WORKER = 3
_MOST_CONTEXT_TOKENS = 24  # each costs a step


class WhisperEngine:
    """Threads gain more by taking a window each than by sharing one, where there are windows enough."""

    def __init__(self, path: Path, n_threads: int, n_rows: int | None, language: str | None = None) -> None:
        folder = ModelFolder(path)
        # More rows share the reading of the weights. Only beside large weights is their own memory no matter.
        self._n_rows = n_rows = n_rows or (12 if folder.manifest.width > 512 else 8)
        self._n_workers = max(1, min(n_threads, n_rows // _ROWS_PER_WORKER))
        self._pool = ThreadPoolExecutor(self._n_workers) if self._n_workers > 1 else None
        self.name = folder.manifest.name
        self._vocabulary = folder.vocabulary
        self._detector = LanguageDetector(folder.manifest, language)
        self._encoder = Encoder(folder, n_threads // self._n_workers)
        self._decoder = Decoder(folder, max(1, n_threads - self._n_workers + 1), n_rows, self._encoder.most_frames)
        self._coming: deque[tuple[int, int, list[int], Callable[[], Encoding]]] = deque()
        self._rows: list[Row] = []

    def submit(self, key: int, samples: Floats, names: Sequence[str] = ()) -> dict[int, Hypothesis]:
        encode = partial(self._encoder.encode, samples)
        encoded = self._pool.submit(encode).result if self._pool else encode
        self._coming.append((key, len(samples), self._context(names), encoded))
        return self._load_down_to(self._n_workers if self._pool else 0)

    def drain(self) -> dict[int, Hypothesis]:
        return self._load_down_to(0) | self._decode_down_to(0)

    def _context(self, names: Sequence[str]) -> list[int]:
        """The first names, as many as fit."""
        tokens: list[int] = []
        for name in names:
            more = self._vocabulary.encode(f"{name},")
            tokens += more * (len(tokens) + len(more) <= _MOST_CONTEXT_TOKENS)
        if not tokens:
            return []
        return [self._vocabulary.manifest.context_token, *tokens]

    def _load_down_to(self, n_coming: int) -> dict[int, Hypothesis]:
        finished: dict[int, Hypothesis] = {}
        while len(self._coming) > n_coming:
            key, n_samples, context, encoded = self._coming.popleft()
            self._decoder.load(len(self._rows), encoding := encoded())
            self._rows.append(Row(key, n_samples, encoding.sizes, self._vocabulary, context))
            finished |= self._decode_down_to(self._n_rows - 1)
        return finished

    def _decode_down_to(self, n_rows: int) -> dict[int, Hypothesis]:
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
