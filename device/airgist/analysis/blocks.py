"""Cuts a stream of words into blocks of whole stories, each of about ten minutes, which are summarised together.

Where a block ends depends only on the words, not on how they arrive. So the box, which gets half a minute at a time,
finds the stories and the quotes that a desktop finds in the whole recording.
"""

from collections.abc import Iterator
from typing import NamedTuple

from airgist.analysis.analyst import Analyst
from airgist.analysis.speech import Speech
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import n_settled
from airgist.core.text.sentences import MOST_WORDS, ending
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples

QUIET = to_samples(300)  # without a word, after which every story is over
_FIRST_LOOK_WORDS, _FURTHER_WORDS = 1800, 900
_FEWEST_WORDS = 600
_MOST_WORDS = 7200
_LONGEST = to_samples(45 * 60)  # so that a story's record is in the reel where it starts, or in the next


class Block(NamedTuple):
    speech: Speech  # labelled. It goes on past the block, as far as was looked ahead
    n_words: int
    stories: list[Story]


class BlockCutter:
    def __init__(self) -> None:
        self._n_needed = _FIRST_LOOK_WORDS  # to look at next

    def cut(self, speech: Speech, analyst: Analyst, is_final: bool) -> Iterator[Block]:
        """Yield the blocks that are complete. The speech starts where the last block that was given ended."""
        words, first = speech.transcript, 0
        while first < len(words):
            stop = _forced_end(words, first, min(len(words), first + self._n_needed))
            if stop is None and is_final and first + self._n_needed >= len(words):
                stop = len(words)
            if stop is not None:
                labelled, stories = analyst.read(speech.part(WordSpan(first, stop)))
                block = Block(labelled, stop - first, stories)
            elif first + self._n_needed < len(words):
                block = _settled(*analyst.read(speech.part(WordSpan(first, first + self._n_needed)), is_final=False))
                if block.n_words < _FEWEST_WORDS:
                    self._n_needed += _FURTHER_WORDS
                    continue
            else:
                return
            first, self._n_needed = first + block.n_words, _FIRST_LOOK_WORDS
            yield block


def _settled(speech: Speech, stories: list[Story]) -> Block:
    """Return the block of those stories that no later words can change."""
    n_stories = n_settled(stories)
    return Block(speech, stories[n_stories].span.first if n_stories else 0, stories[:n_stories])


def _forced_end(words: Transcript, first: int, stop: int) -> int | None:
    """Return where a block must end, whatever its stories: at a long silence, or at the limit of its length."""
    for i in range(first + 1, stop):
        if words.pause_before(i) > QUIET:
            return i
        if i - first == _MOST_WORDS or words.starts[i] - words.starts[first] > _LONGEST:
            return next((k for k in range(i, max(first, i - MOST_WORDS), -1) if ending(words.texts[k - 1])), i)
    return None
