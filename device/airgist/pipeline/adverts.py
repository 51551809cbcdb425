"""Tells adverts and trailers from other things that are aired again.

Hiding news is far worse than showing an advert, so recurrence and music alone never convict: the
words must sell something, and the words of news or of a warning count against.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from airgist.audio.repeats.index import Match
from airgist.core.clock import to_samples, to_seconds
from airgist.core.segments import MUSIC, SPEECH_OVER_MUSIC, Segment
from airgist.core.words import Word
from airgist.lexicon.english import NEWS_WORDING, SALES_WORDING, WARNING_WORDING
from airgist.pipeline.memory import Memory
from airgist.pipeline.records import Advert

_LONGEST_BREAK = to_samples(4)  # within one airing, where a crash of static spoils the match
_SAME_LAG = to_samples(0.1)
_LONGEST_AIRING = to_samples(300)  # bounds what is held of a replayed programme
_SPOT_S = 65  # the longest slot that stations sell
_ENOUGH = 3.0


def advert_score(text: str, seconds: float, n_airings: int, music_share: float) -> float:
    """Points, set by judgement. Wording counts for each half minute, so a long report gains nothing by its length."""
    sales, news, warnings = (
        _count(wording, text) / max(1, seconds / 30) for wording in (SALES_WORDING, NEWS_WORDING, WARNING_WORDING)
    )
    if not sales:
        return 0.0
    recurrence = min(n_airings - 1, 3) / 3
    length = 0.7 if seconds <= _SPOT_S else 0.0
    return min(sales, 5) - news - 2 * warnings + recurrence + length + min(1.0, 2 * music_share)


def _count(wording: re.Pattern[str], text: str) -> int:
    return len({found.group() for found in wording.finditer(text.lower())})


@dataclass
class _Airing:
    start: int
    end: int
    lag: int
    shift: int  # from the index's clock to the input's
    n_airings: int
    musical: list[tuple[int, int]]


class AdvertSpotter:
    """Joins the matches of successive windows into airings, and judges each when it is over."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._airing: _Airing | None = None

    def feed(self, shift: int, matches: list[Match], segments: list[Segment]) -> list[Advert]:
        """One window, whose words are already in the memory."""
        adverts, origin = [], segments[0].start
        for match in matches:
            airing, start = self._airing, origin + match.start
            if not (airing and abs(airing.lag - match.lag) <= _SAME_LAG and start - airing.end <= _LONGEST_BREAK):
                adverts += self.flush()
                airing = self._airing = _Airing(start, start, match.lag, shift, match.n_airings, [])
            airing.end = min(origin + match.end, segments[-1].end)
            airing.musical += [(s.start, s.end) for s in segments if s.repeat and s.kind in (MUSIC, SPEECH_OVER_MUSIC)]
        if (airing := self._airing) and (
            segments[-1].end - airing.end > _LONGEST_BREAK or airing.end - airing.start > _LONGEST_AIRING
        ):
            adverts += self.flush()
        return adverts

    def flush(self) -> list[Advert]:
        airing, self._airing = self._airing, None
        if not airing:
            return []
        words = self._memory.words(airing.start - airing.shift, airing.end - airing.shift, airing.shift)
        adverts = []
        for start, end in _advert_spans(airing, words):
            earlier = self._memory.positions(start - airing.shift - airing.lag, end - airing.shift - airing.lag)
            adverts += [Advert(*span) for span in [*earlier, (start, end)]]
        return adverts


def _advert_spans(airing: _Airing, words: list[Word]) -> list[tuple[int, int]]:
    """An advert and a report that are replayed together are told apart by where the music is."""

    def has_music(word: Word) -> bool:
        return any(start <= word.start < end for start, end in airing.musical)

    def sells(some: list[Word]) -> bool:
        seconds, share = to_seconds(some[-1].end - some[0].start), sum(map(has_music, some)) / len(some)
        return advert_score(" ".join(word.text for word in some), seconds, airing.n_airings, share) >= _ENOUGH

    if words and to_seconds(airing.end - airing.start) <= _SPOT_S and sells(words):
        return [(airing.start, airing.end)]
    runs = [list(run) for _, run in groupby(words, has_music)]
    return [(run[0].start, run[-1].end) for run in runs if sells(run)]
