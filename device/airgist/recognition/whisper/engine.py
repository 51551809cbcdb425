"""Greedy decoding with continuous batching: a finished window's row goes to the next window."""

from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

import numpy as np

from airgist.audio import Floats
from airgist.core.clock import to_seconds
from airgist.recognition.engine import Hypothesis
from airgist.recognition.whisper.decoder import MOST_TOKENS, Decoder
from airgist.recognition.whisper.encoder import Encoder
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.manifest import FRAME_SAMPLES
from airgist.recognition.whisper.spelling import spell_words
from airgist.recognition.whisper.timing import token_frames

_LONGEST_LOOP = 16  # tokens
_MOST_TOKENS_PER_SECOND = 15  # twice a fast talker's; more is a loop


@dataclass
class _Row:
    key: int
    n_samples: int
    sizes: Floats
    position: int = 0
    tokens: list[int] = field(default_factory=list)
    log_posteriors: list[float] = field(default_factory=list)
    attention: list[Floats] = field(default_factory=list)
    no_speech: float = 0.0
    music: float = 0.0


class WhisperEngine:
    def __init__(self, path: Path, n_threads: int, n_rows: int) -> None:
        self._n_rows = n_rows
        self._folder = ModelFolder(path, n_threads)
        self._manifest = self._folder.manifest
        self.name = self._manifest.name
        self._encoder = Encoder(self._folder)
        self._decoder = Decoder(self._folder, n_rows, self._encoder.most_frames)
        self._suppressed = np.array(self._manifest.suppressed_tokens)
        self._notes = [t for t in self._suppressed if "♪".encode()[:2] in self._folder.spelling(t)]
        self._rows: list[_Row] = []

    def submit(self, key: int, samples: Floats) -> dict[int, Hypothesis]:
        encoding = self._encoder.encode(samples)
        self._decoder.load(len(self._rows), encoding)
        self._rows.append(_Row(key, len(samples), encoding.sizes))
        return self._decode_down_to(self._n_rows - 1)

    def drain(self) -> dict[int, Hypothesis]:
        return self._decode_down_to(0)

    def _decode_down_to(self, n_rows: int) -> dict[int, Hypothesis]:
        finished = {}
        prompt = self._manifest.prompt
        while len(self._rows) > n_rows:
            positions = [row.position for row in self._rows]
            tokens = [prompt[r.position] if r.position < len(prompt) else r.tokens[-1] for r in self._rows]
            log_posteriors, attention = self._decoder.step(tokens, positions)
            for i in reversed(range(len(self._rows))):
                row = self._rows[i]
                if self._advance(row, log_posteriors[i], attention[i]):
                    finished[row.key] = self._hypothesis(row)
                    self._free(i)
        return finished

    def _advance(self, row: _Row, log_posteriors: Floats, attention: Floats) -> bool:
        """Take the row's best token. Returns whether the row is finished."""
        manifest = self._manifest
        if row.position == 0:
            row.no_speech = float(np.exp(log_posteriors[manifest.no_speech_token]))
        row.position += 1
        if row.position < len(manifest.prompt):
            return False
        if not row.tokens:
            row.music = float(np.exp(log_posteriors[self._notes]).sum())
        allowed_share = max(1e-6, 1 - float(np.exp(log_posteriors[self._suppressed]).sum()))
        log_posteriors[self._suppressed] = -np.inf
        token = int(log_posteriors[: manifest.end_token + 1].argmax())
        row.tokens.append(token)
        row.log_posteriors.append(min(0.0, float(log_posteriors[token] - np.log(allowed_share))))
        row.attention.append(attention[:, : len(row.sizes)].copy())
        room = min(MOST_TOKENS, 16 + to_seconds(row.n_samples) * _MOST_TOKENS_PER_SECOND)
        return token == manifest.end_token or row.position >= room or _is_looping(row.tokens)

    def _hypothesis(self, row: _Row) -> Hypothesis:
        complete = row.tokens[-1] == self._manifest.end_token
        frames = token_frames(np.stack(row.attention), row.sizes, ceil(row.n_samples / FRAME_SAMPLES))
        starts = [min(frame * FRAME_SAMPLES, row.n_samples) for frame in frames]
        spellings = [self._folder.spelling(token) for token in row.tokens[:-1]]
        return Hypothesis(spell_words(spellings, row.log_posteriors, starts), complete, row.no_speech, row.music)

    def _free(self, i: int) -> None:
        last = self._rows.pop()
        if i < len(self._rows):
            self._rows[i] = last
            self._decoder.move(len(self._rows), i)


def _is_looping(tokens: list[int]) -> bool:
    """Whether the last two dozen tokens or more are one phrase, five times over. The window will be split anyway."""
    for period in range(1, min(_LONGEST_LOOP, len(tokens) // 5) + 1):
        n = max(24, 5 * period)
        if len(tokens) >= n and tokens[period - n :] == tokens[-n:-period]:
            return True
    return False
