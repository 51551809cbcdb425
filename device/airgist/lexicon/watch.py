"""Finds watched words and phrases: whole words, with their inflections and near sounds."""

import re
from collections.abc import Iterator
from math import log
from typing import NamedTuple

from jellyfish import jaro_winkler_similarity, metaphone

from airgist.core.text.words import UNKNOWN, Word
from airgist.lexicon.words import fold, letters, make_word

PARTS = re.compile(r"[^\s/\-–—]+")
_UNCOMMON = log(1e-5)
_DOUBTFUL = 0.5
_FEWEST_LETTERS, _FEWEST_SOUNDS = 5, 3  # shorter words sound like too many others
_LEAST_LIKENESS = 0.8


class Hit(NamedTuple):
    phrase: str
    first: int  # indices into the words searched
    stop: int
    exact: bool


class _Part(NamedTuple):
    """A word, or one side of its hyphen."""

    word: int
    letters: str
    stem: str
    uncommon: bool
    doubtful: bool


def find_hits(phrases: list[str], words: list[Word]) -> list[Hit]:
    """Return the hits in order. Near sounds count only for uncommon words, which a recogniser misspells."""
    spoken = list(_parts(words))
    hits = []
    for phrase in dict.fromkeys(phrases):
        wanted, i = list(_parts([make_word(phrase)])), 0
        while wanted and i < len(spoken):
            exact = [part.stem for part in spoken[i : i + len(wanted)]] == [part.stem for part in wanted]
            n_parts = len(wanted) if exact else _sounds_like(wanted, spoken[i : i + len(wanted) + 1])
            if n_parts:
                hits.append(Hit(phrase, spoken[i].word, spoken[i + n_parts - 1].word + 1, exact))
            i += n_parts or 1
    return sorted(hits, key=lambda hit: hit.first)


def is_uncommon(word: Word) -> bool:
    return word.background < _UNCOMMON


def _parts(words: list[Word]) -> Iterator[_Part]:
    for i, word in enumerate(words):
        for text in PARTS.findall(word.text):
            part = make_word(text.lower())
            if part.stem:
                doubtful = word.confidence != UNKNOWN and word.confidence < _DOUBTFUL
                yield _Part(i, letters(fold(text).removesuffix("'s")), part.stem, is_uncommon(part), doubtful)


def _sounds_like(wanted: list[_Part], spoken: list[_Part]) -> int:
    """Return how many spoken parts sound like those wanted, or 0. A name may come out as a word more or fewer."""
    spelling = "".join(part.letters for part in wanted)
    if len(spelling) < _FEWEST_LETTERS:
        return 0
    for n in range(max(1, len(wanted) - 1), len(spoken) + 1):
        other = "".join(part.letters for part in spoken[:n])
        if other == spelling:
            return n
        if (
            any(part.uncommon for part in wanted)
            and any(part.uncommon or part.doubtful for part in spoken[:n])
            and jaro_winkler_similarity(other, spelling) >= _LEAST_LIKENESS
            and metaphone(other) == metaphone(spelling)
            and len(metaphone(spelling)) >= _FEWEST_SOUNDS
        ):
            return n
    return 0
