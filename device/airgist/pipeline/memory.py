"""What the station has aired lately: its sound, to find repeats by, and its words, to reuse."""

import json
import zipfile
from collections import deque
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from airgist.audio.repeats.index import RepeatIndex
from airgist.core.text.words import Word
from airgist.core.units import to_samples
from airgist.errors import AirgistError
from airgist.lexicon.languages import ENGLISH
from airgist.lexicon.words import make_word

_VERSION = 2  # of the file. It is only a cache: one of another version is started afresh
_WORDS_OUTLAST = to_samples(3600)  # their sound by this, since a repeat gets its words some time after it is found


class _Said(NamedTuple):
    """The words of one window."""

    start: int  # on the index's clock
    end: int
    words: str  # JSON, which takes a tenth of the memory of the objects


class Memory:
    def __init__(self) -> None:
        self.index = RepeatIndex()
        self._said: deque[_Said] = deque()

    def keep(self, start: int, end: int, shift: int, words: list[Word]) -> None:
        """Remember the words of a span of the index's clock, which is `shift` behind their own."""
        rows = [(w.text, w.start - shift - start, w.end - w.start, round(w.confidence, 3)) for w in words]
        self._said.append(_Said(start, end, json.dumps(rows, separators=(",", ":"))))
        while self._said[0].end < self.index.oldest - _WORDS_OUTLAST:
            self._said.popleft()

    def words(self, start: int, end: int, shift: int, language: str = ENGLISH) -> list[Word]:
        """Return the words whose middle lies in a span of the index's clock, moved by `shift`."""
        return [
            make_word(text, max(start, at) + shift, min(end, at + length) + shift, confidence, language)
            for said in self._overlapping(start, end)
            for text, offset, length, confidence in json.loads(said.words)
            if start <= (at := said.start + offset) + length // 2 < end
        ]

    def save(self, path: Path) -> None:
        unfinished = path.with_name(f".{path.name}.unfinished")
        said = np.frombuffer(json.dumps(list(self._said)).encode(), np.uint8)
        with unfinished.open("wb") as file:
            np.savez_compressed(file, airgist_repeats=_VERSION, said=said, **self.index.arrays())
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a saved memory, or return an empty one if there is no file yet."""
        memory = cls()
        try:
            with np.load(path) as stored:
                if stored["airgist_repeats"] == _VERSION:
                    for name, array in memory.index.arrays().items():
                        array[...] = stored[name]
                    memory._said.extend(_Said(*row) for row in json.loads(stored["said"].tobytes()))
        except FileNotFoundError:
            pass
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise AirgistError(f"{path}: is not an index of repeats, or is damaged. Name another file.") from error
        return memory

    def _overlapping(self, start: int, end: int) -> list[_Said]:
        return [said for said in self._said if said.start < end and start < said.end]
