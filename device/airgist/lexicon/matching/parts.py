"""Cuts words into parts, and gives each a term that is the same however it was written."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from airgist.lexicon.english import ACRONYMS, NAMES_LIKE_PLURALS
from airgist.lexicon.matching.american import one_spelling
from airgist.lexicon.matching.numbers import NUMERIC, numbers_among
from airgist.lexicon.words import RAREST, fold, stem_of, word_frequencies

SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6}
_SHORT_SCALES = {"m": "million", "bn": "billion"}  # after a sum of money
CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_SIGNS = {"%": "percent", "&": "and"}
_NUMERALS = {"II": "2", "III": "3"}
_LETTER = r"[^\W\d_]"
_PIECE = re.compile(
    rf"""(?P<figures>(?P<sign>[$£€])?(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?(?:(?:st|nd|rd|th|['’]?s)\b)?)
        (?(sign)(?P<scale>(?:m|bn)\b)?)
    |(?P<initials>(?:{_LETTER}\.)+{_LETTER}(?!{_LETTER})(?:\.?['’]s\b)?)
    |(?P<word>(?:{_LETTER}|[\u0300-\u036f\u0591-\u0dff])+(?:['’]{_LETTER}+)*)
    |[%&]""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTRACTION = re.compile("'(?:ll|d|re)$")
_VERBS = {"bathe", "emphasise"}  # these are inflected, though they look like such names
_MOST_DIGITS = 15
_SHORTEST_NAME = 5  # letters: "die" and "tie" are verbs
_COMMONER = 3  # times: "main" is that much commoner than "Maine", and "breath" not than "breathe"
_FAR_COMMONER = 40  # times: "man" is that much commoner than "Manning", and "flood" not than "Flooding"


class Part(NamedTuple):
    """A part is a word, one side of its hyphen, or a number however many words it took."""

    term: str  # letters, digits and full stops. An ordinal ends in "th", even "1th"
    spelling: str  # folded, as it was written
    first: int  # among the words
    stop: int


class _Piece(NamedTuple):
    term: str
    spelling: str
    is_numeric: bool = False  # so that its term depends on its neighbours


def parts_of(texts: Sequence[str]) -> list[Part]:
    pieces = [(piece, i) for i, text in enumerate(texts) for piece in _pieces(text)]
    parts = [Part(piece.term, piece.spelling, i, i + 1) for piece, i in pieces]
    if any(piece.is_numeric for piece, _ in pieces):
        return list(_with_currencies(_with_figures(parts, texts)))
    return parts


def term_of(word: str) -> str:
    """Return the term of some letters, whose case tells "US" from "us" and "Manning" from "man"."""
    folded = fold(word)
    if word in ACRONYMS:
        return ".".join(folded)
    if _CONTRACTION.search(folded):  # "she'll" is not Shell
        return ".".join(re.findall(r"[^\W_]+", folded))
    spelling, shares = one_spelling(folded), word_frequencies()
    stem = spelling if _only_looks_inflected(spelling) else stem_of(spelling)
    uncut = folded.removesuffix("'s").removesuffix("s")
    is_surname = word[:1].isupper() and uncut.endswith(("ing", "ly", "ed"))
    if is_surname and shares.get(stem, 0) > _FAR_COMMONER * shares.get(uncut, RAREST):
        stem = uncut
    return "".join(filter(str.isalnum, stem))


def _only_looks_inflected(word: str) -> bool:
    """Tell whether the stemmer would take a word for another: "Maine" for "main", or "Harris" for "Harry"."""
    shares = word_frequencies()
    if word in NAMES_LIKE_PLURALS:
        return True
    if word + "s" in shares or word in _VERBS:  # it must keep the stem of its inflections
        return False
    if word.endswith(("ie", "is")):
        return word[:-2] + "y" in shares and len(word) >= _SHORTEST_NAME
    return word.endswith("e") and shares.get(word[:-1], 0) > _COMMONER * shares.get(word, RAREST)


@lru_cache(maxsize=30_000)
def _pieces(text: str) -> tuple[_Piece, ...]:
    pieces = []
    for found in _PIECE.finditer(text):
        if found["figures"]:
            pieces += _figures(found["figures"].lower())
            if scale := found["scale"]:
                pieces.append(_Piece(_SHORT_SCALES[scale.lower()], scale.lower()))
        elif found["initials"]:
            joined = re.sub(r"\.|['’]s$", "", found[0]).upper()
            pieces.append(_Piece(term_of(joined), fold(joined)))
        elif found[0] in _NUMERALS:
            pieces.append(_Piece(_NUMERALS[found[0]], found[0].lower()))
        elif found["word"]:
            spelling = fold(found[0])
            pieces.append(_Piece(term_of(re.sub("['’]s$", "", found[0])), spelling, spelling in NUMERIC))
        else:
            pieces.append(_Piece(_SIGNS[found[0]], _SIGNS[found[0]]))
    return tuple(piece for piece in pieces if piece.term)


def _figures(text: str) -> list[_Piece]:
    """Return the pieces of a number in figures: "$2,500,000" is a currency's sign, 2.5 and "million"."""
    sign = [_Piece(CURRENCIES[text[0]], text[0], is_numeric=True)] if text[0] in CURRENCIES else []
    figures = re.sub(r"[^\d.]", "", text).removesuffix(".00")
    if text.endswith(("st", "nd", "rd", "th")):
        return [*sign, _Piece(figures + "th", text)]
    if text.endswith("s") and figures.endswith("0"):  # a decade
        return [*sign, _Piece(figures + "s", text)]
    for name, scale in SCALES.items():
        if figures.isdecimal() and len(figures) <= _MOST_DIGITS and int(figures) >= scale:
            if int(figures) % (scale // 100):
                break
            return [*sign, _Piece(str(Decimal(figures) / scale), text), _Piece(name, name)]
    return [*sign, _Piece(figures, text)]


def _with_figures(parts: list[Part], texts: Sequence[str]) -> list[Part]:
    """Make one part, whose term is in figures, of each number in words. None runs on over a comma or a full stop."""
    changed: list[Part] = []
    n_taken = opening = 0
    for end, last in enumerate(parts, 1):
        if end == len(parts) or (parts[end].first > last.first and not texts[last.first][-1].isalnum()):
            spellings = [part.spelling for part in parts[opening:end]]
            for first, stop, term in numbers_among(spellings):
                changed += parts[n_taken : opening + first]
                n_taken = opening + stop
                changed.append(
                    Part(term, "".join(spellings[first:stop]), parts[opening + first].first, parts[n_taken - 1].stop)
                )
            opening = end
    return changed + parts[n_taken:]


def _with_currencies(parts: list[Part]) -> Iterator[Part]:
    """Move each currency's sign to where it is said, after the number and its scale."""
    i = 0
    while i < len(parts):
        n_moved = 0
        if parts[i].spelling in CURRENCIES:
            n_moved = 2 if i + 2 < len(parts) and parts[i + 2].term in SCALES else 1
            yield from parts[i + 1 : i + 1 + n_moved]
        last = parts[i + n_moved]
        yield parts[i]._replace(first=last.first, stop=last.stop)
        i += 1 + n_moved
