"""Reads plain text, which has no times."""

from collections.abc import Iterator
from itertools import pairwise

from airgist.core.text.sentences import ending
from airgist.core.text.words import BREAK, CAPITAL, FUNCTION, Word
from airgist.lexicon.words import make_word

_FULL_LINE = 0.7  # of the widest; a shorter one had room for the next word


def parse(text: str) -> Iterator[Word]:
    lines = [line.split() for line in text.splitlines()]
    widths = [len(" ".join(line)) for line in lines]
    widest = max(widths, default=0)
    for (before, line), width in zip(pairwise([[], *lines]), [0, *widths], strict=False):
        for i, token in enumerate(line):
            word = make_word(token)
            if i == 0 and (not before or _is_meant(before[-1], word, width + len(token) < _FULL_LINE * widest)):
                word.flags |= BREAK
            yield word


def _is_meant(last: str, first: Word, had_room: bool) -> bool:
    """Say whether a line ended on purpose, as a title's does, rather than at the margin."""
    runs_on = last[-1] in ",;" or make_word(last).flags & FUNCTION
    return had_room and not ending(last) and not runs_on and bool(first.flags & CAPITAL)
