"""Attaches to each word what the core cannot work out: its stem, background frequency and flags."""

import sys
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from math import log

import Stemmer

from airgist.core.words import ABBREVIATION, CAPITAL, FILLER, FUNCTION, UNKNOWN, Word, bare
from airgist.lexicon import english

# Where wordfreq's small list ends. A rarer word is as often a mishearing as news, so it gains no more.
_RAREST = 1e-6
_stemmer = Stemmer.Stemmer("english", 0)


def make_word(text: str, start: int = UNKNOWN, end: int = UNKNOWN, confidence: float = UNKNOWN) -> Word:
    return Word(*_describe(text), start, end, confidence)


def fold(text: str) -> str:
    """Without case, accents, curly apostrophes or the marks around it."""
    decomposed = unicodedata.normalize("NFKD", bare(text).casefold().replace("\u2019", "'"))
    return "".join(c for c in decomposed if not unicodedata.combining(c))


@lru_cache(maxsize=20_000)
def _describe(text: str) -> tuple[str, str, float, int]:
    plain, folded = bare(text), fold(text)
    stem = _stemmer.stemWord(folded) if any(c.isalnum() for c in folded) else ""
    acronym = plain in english.ACRONYMS
    flags = (
        CAPITAL * plain[:1].isupper()
        | FUNCTION * (folded in english.FUNCTION_WORDS and not acronym)
        | FILLER * (folded in english.FILLERS and not acronym)
        | ABBREVIATION * (text.endswith(".") and folded in english.TITLES and (plain[0].isupper() or folded == "vs"))
    )
    return text, sys.intern(stem), log(_stem_frequencies().get(stem, _RAREST)), flags


@cache
def _stem_frequencies() -> dict[str, float]:
    import wordfreq  # slow to import, and not needed until there are words

    frequencies: dict[str, float] = defaultdict(float)
    for centibels, words in enumerate(wordfreq.get_frequency_list("en", "small")):
        for stem in _stemmer.stemWords(words):
            frequencies[stem] += 10 ** (-centibels / 100)
    return frequencies
