"""Spells text in the tokens of an uncased BERT vocabulary."""

import re
import unicodedata
from collections.abc import Iterator

from anyascii import anyascii

LONGEST_WORD = 100  # in characters; BERT reads a longer one as unknown
_WORD_OR_MARK = re.compile(r"[a-z0-9]+|[!-~]")


class WordPiece:
    def __init__(self, vocabulary: list[str]) -> None:
        self._tokens = {piece: token for token, piece in enumerate(vocabulary)}
        self.opening, self.closing, self._unknown = (self._tokens[name] for name in ("[CLS]", "[SEP]", "[UNK]"))

    def tokens(self, text: str) -> list[int]:
        """Return the text's tokens. Accents and curly quotes are read as their plain forms."""
        return [token for word in _WORD_OR_MARK.findall(_plain(text).lower()) for token in self._spell(word)]

    def _spell(self, word: str) -> Iterator[int]:
        """Yield the longest piece that begins the word, and so on for the rest of it."""
        if len(word) > LONGEST_WORD:
            yield self._unknown
            return
        prefix = ""
        while word:
            end = next(end for end in range(len(word), 0, -1) if end == 1 or prefix + word[:end] in self._tokens)
            yield self._tokens.get(prefix + word[:end], self._unknown)
            word, prefix = word[end:], "##"


def _plain(text: str) -> str:
    """Return the text in ASCII. Currency signs become dollars, since "GBP5" would be read as one word."""
    if text.isascii():
        return text
    return "".join("$" if unicodedata.category(letter) == "Sc" else anyascii(letter) for letter in text)
