"""Defines what can be wrong with a transcript's text."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from airgist.core.text.words import Word

_Item = TypeVar("_Item")
LATEST_S = 366 * 24 * 3600  # a later time is a mistake, or in another unit
_SHOWN_LETTERS = 60  # of a bad line


class BadLine(ValueError):
    def __init__(self, number: int, line: str, problem: str) -> None:
        super().__init__(f"line {number} ({line.strip()[:_SHOWN_LETTERS]!r}) {problem}.")


class CutShort(BadLine):
    """A parser raises this after the words before the cut have been given."""

    def __init__(self, number: int, line: str) -> None:
        super().__init__(number, line, "is cut short; what comes before it was read")


def words_up_to_cut(items: Iterator[_Item], words_of: Callable[[list[_Item]], Iterator[Word]]) -> Iterator[Word]:
    """Read all the items before giving any word. If they are cut short, give the words before the cut first."""
    found: list[_Item] = []
    try:
        found.extend(items)
    except CutShort:
        yield from words_of(found)
        raise
    yield from words_of(found)
