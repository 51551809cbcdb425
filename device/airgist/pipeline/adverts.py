"""Tells adverts and trailers from other things that are aired again.

Hiding news is far worse than showing an advert, so recurrence and music alone never convict: the
words must sell something, and the words of news or of a warning count against.
"""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from airgist.audio.repeats.index import Match
from airgist.core.text.segments import MUSIC, SPEECH_OVER_MUSIC, Segment
from airgist.core.text.sentences import ending
from airgist.core.text.words import Word
from airgist.core.units import to_samples, to_seconds
from airgist.lexicon.english import NEWS_WORDING, SALES_WORDING, WARNING_WORDING
from airgist.pipeline.memory import Memory
from airgist.pipeline.records import Advert

_LONGEST_BREAK = to_samples(4)  # within one airing, where a crash of static spoils the match
_SAME_LAG = to_samples(0.1)
_LONGEST_AIRING = to_samples(300)  # bounds what is held of a replayed programme
_FADE, _SAME_BREATH = to_samples(3), to_samples(0.6)
_SPOT_S = 65  # the longest slot that stations sell
_ENOUGH = 3.0
_ENOUGH_UNREPEATED = 5.7  # music, and four selling phrases more than news ones
_FEWEST_WORDS, _STRAY_WORDS = 15, 2


def advert_score(text: str, seconds: float, n_airings: int, music_share: float) -> float:
    """Points, set by judgement. Wording counts for each half minute, so a long report gains nothing by its length."""
    sales, news, warnings = (
        _count(wording, text) / max(1, seconds / 30) for wording in (SALES_WORDING, NEWS_WORDING, WARNING_WORDING)
    )
    if not sales:
        return 0.0
    recurrence = min(n_airings - 1, 3) / 3
    length = 0.7 if seconds <= _SPOT_S else 0.0
    return min(sales - news, 5) - 2 * warnings + recurrence + length + min(1.0, 2 * music_share)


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

    def feed(self, shift: int, matches: list[Match], segments: list[Segment], words: list[Word]) -> list[Advert]:
        """One window, whose words are already in the memory."""
        musical = [(s.start, s.end) for s in segments if s.kind in (MUSIC, SPEECH_OVER_MUSIC)]
        adverts = [Advert(*span) for span in _selling_runs(words, musical, 1, _ENOUGH_UNREPEATED)]
        origin = segments[0].start
        for match in matches:
            airing, start = self._airing, origin + match.start
            if not (airing and abs(airing.lag - match.lag) <= _SAME_LAG and start - airing.end <= _LONGEST_BREAK):
                adverts += self.flush()
                airing = self._airing = _Airing(start, start, match.lag, shift, match.n_airings, [])
            airing.end = min(origin + match.end, segments[-1].end)
            airing.musical += musical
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
        return [
            Advert(*position)
            for start, end in _advert_spans(airing, words)
            for shift in (airing.shift + airing.lag, airing.shift)
            for position in self._memory.positions(*self._whole_sentences(start - shift, end - shift))
        ]

    def _whole_sentences(self, start: int, end: int) -> tuple[int, int]:
        """An advert's first and last words often lie under the fade of another item, and fail to match."""
        for word in self._memory.words(start - _FADE, start, 0)[::-1]:
            if ending(word.text) or start - word.end > _SAME_BREATH:
                break
            start = word.start
        for before, word in pairwise(self._memory.words(end - _FADE, end + _FADE, 0)):
            if word.end > end and (ending(before.text) or word.start - before.end > _SAME_BREATH):
                break
            end = max(end, word.end)
        return start, end


def _advert_spans(airing: _Airing, words: list[Word]) -> list[tuple[int, int]]:
    """An advert and a report that are replayed together are told apart by where the music is."""
    is_spot = words and to_seconds(airing.end - airing.start) <= _SPOT_S
    if is_spot and _score(words, airing.musical, airing.n_airings) >= _ENOUGH:
        return [(airing.start, airing.end)]
    return _selling_runs(words, airing.musical, airing.n_airings, _ENOUGH)


def _selling_runs(
    words: list[Word], musical: list[tuple[int, int]], n_airings: int, enough: float
) -> list[tuple[int, int]]:
    runs = [_trimmed(list(run)) for _, run in groupby(words, lambda word: _has_music(word, musical))]
    return [
        (run[0].start, run[-1].end)
        for run in runs
        if len(run) >= _FEWEST_WORDS and _score(run, musical, n_airings) >= enough
    ]


def _trimmed(run: list[Word]) -> list[Word]:
    """Without the stray words of the items on each side, which the music's edge may take in."""
    ends = [i + 1 for i, word in enumerate(run) if ending(word.text)]
    first = next((i for i in ends if i <= _STRAY_WORDS and run[0].text[:1].islower()), 0)
    return run[first : next((i for i in reversed(ends) if i >= len(run) - _STRAY_WORDS), len(run))]


def _score(words: list[Word], musical: list[tuple[int, int]], n_airings: int) -> float:
    share = sum(_has_music(word, musical) for word in words) / len(words)
    return advert_score(
        " ".join(word.text for word in words), to_seconds(words[-1].end - words[0].start), n_airings, share
    )


def _has_music(word: Word, musical: list[tuple[int, int]]) -> bool:
    return any(start <= word.start < end for start, end in musical)
