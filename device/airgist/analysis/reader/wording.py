"""Turns a sentence's words and pairs of words into rows of a table of weights.

A sentence's vector says what it is about. Its wording says how it is put, which tells selling from reporting.
"""

import re
import zlib
from itertools import pairwise

N_ROWS = 1 << 16
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")
_TERM = re.compile(r"[a-z']+|[0$%?]|\.(?=[a-z]{2})")  # the last is the dot of a web address
_SAME_SIGNS = str.maketrans({"’": "'", "£": "$", "€": "$"})
_SHORTNESS = 4  # keeps the few rows of a very short sentence from counting as much as a whole one's


def rows_of(sentence: str) -> list[int]:
    """Return each row once. All numbers are alike, and case and most marks are ignored, as engines differ in them."""
    terms = _TERM.findall(_NUMBER.sub("0", sentence.lower().translate(_SAME_SIGNS)))
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *terms])]
    return sorted({zlib.crc32(term.encode()) % N_ROWS for term in terms + pairs})


def row_weight(n_rows: int) -> float:
    """Return how much each row counts in a sentence that has so many."""
    return (n_rows + _SHORTNESS) ** -0.5
