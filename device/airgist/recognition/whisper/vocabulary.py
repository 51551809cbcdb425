"""Whisper's text tokens: how each is spelt, and which of them spell a given text."""

from functools import cached_property, lru_cache

import numpy as np

from airgist.recognition.whisper.manifest import Manifest

_MARKS = b" .,;:!?\"'-"
_PAUSING_MARKS = frozenset(b",.?!")
_KEPT_TOKENS = 4096


class Vocabulary:
    def __init__(self, table: bytes, manifest: Manifest) -> None:
        """`table` has each token's bytes in hex, a token a line."""
        self.manifest = manifest
        self._table = b"\n%b\n\n" % table
        self._edges = np.flatnonzero(np.frombuffer(self._table, np.uint8) == ord("\n"))
        self.is_written = np.arange(manifest.n_tokens) <= manifest.end_token  # the end counts as written
        self.is_written[manifest.suppressed_tokens] = False
        self.notes = [token for token in manifest.suppressed_tokens if "♪".encode()[:2] in self.spelling(token)]
        self.letters = lru_cache(_KEPT_TOKENS)(self._letters)

    def spelling(self, token: int) -> bytes:
        """Return the token's bytes. The end token has none."""
        return bytes.fromhex(self._table[self._edges[token] + 1 : self._edges[token + 1]].decode())

    def _letters(self, token: int) -> bytes:
        return self.spelling(token).lower().translate(None, _MARKS)

    def is_mark(self, token: int) -> bool:
        return not _PAUSING_MARKS.isdisjoint(self.spelling(token))

    @cached_property
    def punctuated_context(self) -> list[int]:
        """Return tokens that stand for earlier text with capitals and marks, and that say nothing worth echoing."""
        return [self.manifest.context_token, *self.encode("Well, yes.")]

    def encode(self, text: str) -> list[int]:
        """Encode by byte pairs, word by word. Tokens are numbered in the order of their merges."""
        tokens = []
        for word in text.split():
            pieces = [f"{byte:02x}".encode() for byte in f" {word}".encode()]
            while pairs := [
                (number, i) for i in range(len(pieces) - 1) if (number := self._number(pieces[i] + pieces[i + 1])) >= 0
            ]:
                i = min(pairs)[1]
                pieces[i : i + 2] = [pieces[i] + pieces[i + 1]]
            tokens += [self._number(piece) for piece in pieces]
        return tokens

    def _number(self, spelling: bytes) -> int:
        """Return the token with this spelling in hex, or -1. Few are ever sought, and an index would take 6 MB."""
        place = self._table.find(b"\n%b\n" % spelling)
        return -1 if place < 0 else int(np.searchsorted(self._edges, place))
