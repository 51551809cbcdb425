"""What comes out of the pipeline. Positions are samples from the start of the input."""

from typing import NamedTuple

from airgist.audio.condition import Condition
from airgist.core.segments import Segment
from airgist.core.words import Word


class Chunk(NamedTuple):
    """The words of one window."""

    start: int
    end: int
    words: list[Word]
    model: str | None  # None if the words were taken from an earlier airing
    condition: Condition


class Advert(NamedTuple):
    """A label that comes late: an advert is known as one only when it has been heard again."""

    start: int
    end: int


Record = Chunk | Segment | Advert
