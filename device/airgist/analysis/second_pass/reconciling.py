"""Joins what two passes heard in one sentence. The larger model's words stand, unless it may have been led."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from jellyfish import levenshtein_distance, metaphone

from airgist.core.text import agreement
from airgist.core.text.sentences import ending
from airgist.core.text.words import BREAK, REFINED, Word
from airgist.lexicon.words import letters

if TYPE_CHECKING:
    from airgist.analysis.second_pass.candidates import Candidate

_LEAST_LIKENESS = 0.5
SURE = 0.9
_LEAST_SHARED = 0.4  # of the words; with fewer, the second pass has lost its way


def likeness(name: str, words: Sequence[Word]) -> float:
    """From 0 to 1, in spelling and in sound."""
    spellings = letters(name), "".join(letters(word.text) for word in words)
    return (
        sum(1 - levenshtein_distance(a, b) / max(1, len(a), len(b)) for a, b in (spellings, map(metaphone, spellings)))
        / 2
    )


def reconciled(candidate: "Candidate", second: list[Word]) -> list[Word]:
    """Empty if the second pass is of no use."""
    first = candidate.words
    matcher = SequenceMatcher(None, [letters(w.text) for w in first], [letters(w.text) for w in second], False)
    if matcher.ratio() < _LEAST_SHARED:
        return []
    words: list[Word] = []
    for verdict, a, b, c, d in matcher.get_opcodes():
        old, new = first[a:b], second[c:d]
        if a == 0 or b == len(first):  # the margins may hold a neighbour's word
            new = new if verdict == "equal" else [w for w in new if is_within(w, *candidate.room)]
        if verdict == "equal":
            for before, word in zip(old, new, strict=True):
                word.confidence = agreement.agreed(before.confidence, word.confidence)
                word.start, word.end = before.start, before.end
        elif "".join(letters(w.text) for w in old) != "".join(letters(w.text) for w in new):
            # An attention decoder drops a word at the edge of a clip more often than it makes one up.
            is_dropped = not new and (a == 0 or b == len(first))
            new = old if is_dropped or _may_be_led(old, new, candidate.listed + candidate.names) else new
            for word in new or words[-1:]:
                word.confidence = agreement.disputed(word.confidence)
        words += new
    return _fitted(words, first)


def _may_be_led(old: list[Word], new: list[Word], names: list[str]) -> bool:
    """A name that was suggested stands only in place of doubtful words that sound like it."""
    suggested = {letters(part) for name in names for part in name.split()}
    if not any(letters(word.text.replace("'s", "")) in suggested for word in new):
        return False
    return likeness(" ".join(word.text for word in new), old) < _LEAST_LIKENESS or all(
        word.confidence > SURE for word in old
    )


def _fitted(words: list[Word], first: list[Word]) -> list[Word]:
    """Within the first pass's times, in order, and still a sentence of its own."""
    position, end = first[0].start, first[-1].end
    for word in words:
        word.start = min(max(word.start, position), end - 1)
        word.end = position = min(max(word.end, word.start), end)
        word.flags |= REFINED
    words[0].start = first[0].start
    words[0].flags |= first[0].flags & BREAK
    if (mark := ending(first[-1].text)) and not ending(words[-1].text):
        words[-1].text = words[-1].text.rstrip(",;:") + mark
    return words


def is_within(word: Word, start: int, end: int) -> bool:
    return 2 * start <= word.start + word.end < 2 * end
