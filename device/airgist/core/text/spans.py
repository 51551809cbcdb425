"""The two kinds of span: one counts words, and the other samples. Neither includes its end."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class WordSpan(NamedTuple):
        first: int  # an index into a transcript
        stop: int

    class SampleSpan(NamedTuple):
        start: int  # a position in a run or a file
        end: int

else:  # MicroPython has no `typing`
    from collections import namedtuple

    WordSpan = namedtuple("WordSpan", ("first", "stop"))
    SampleSpan = namedtuple("SampleSpan", ("start", "end"))
