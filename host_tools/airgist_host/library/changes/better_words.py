"""Holds a second recognition against the words that there are, and takes from it only what adds to them.

Words on which the two agree are kept. Between those, a stretch of old words gives way only to new ones that cover it
and are surer, and new words are added where there were none.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from airgist.analysis.spans import around, joined, span_meeting
from airgist.card.words_log import Revision, middle
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import UNKNOWN, UNTIMED, Word, bare
from airgist.core.units import to_samples

_REACH = to_samples(0.5)  # words closer than this may be two readings of one sound
_UNTIMED_REACH = to_samples(10)  # the same, where an engine gives no times
_AGREEING_REACHES = 3  # the same word this much further off is still the same saying of it
_LEAST_LETTERS = 0.7  # share of the old words' letters: "kill more ack" may become "Kilmorrach", but not "kill"
_CONFIDENCE_SLACK = 0.1
_UNKNOWN_CONFIDENCE = 0.7


class _Pair(NamedTuple):
    """Holds the places of one word among the old words and among the new."""

    old: int
    new: int


class _Choice(NamedTuple):
    """Holds some old words, and the new ones that would stand for them."""

    old: list[Word]
    new: list[Word]
    is_taken: bool
    is_agreed: bool = False


def reach_of(words: list[Word]) -> int:
    """Return how far apart two readings of one sound can be."""
    return _UNTIMED_REACH if any(word.flags & UNTIMED for word in words) else _REACH


def mean_confidence(words: list[Word]) -> float:
    return fmean(map(_confidence, words))


def improvements(old: list[Word], new: list[Word], span: SampleSpan, corrected: list[Revision]) -> list[Revision]:
    """Return the edits that make a span's words better. Both lists should reach beyond the span."""
    reach = reach_of(old + new)
    choices: list[_Choice] = []
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *_agreed(old, new, reach), (len(old), len(new))]):
        choices += _between(old[i + 1 : next_i], new[j + 1 : next_j], span, corrected, reach)
        if next_i < len(old):
            choices.append(_Choice([old[next_i]], [new[next_j]], is_taken=False, is_agreed=True))
    return list(_edits(_with_punctuation(choices, span), old))


def _spelling(word: Word) -> str:
    return bare(word.text).casefold()


def _confidence(word: Word) -> float:
    return _UNKNOWN_CONFIDENCE if word.confidence == UNKNOWN else word.confidence


def _is_within(word: Word, span: SampleSpan) -> bool:
    return span.start <= middle(word) < span.end


def _agreed(old: list[Word], new: list[Word], reach: int) -> list[_Pair]:
    """Return the places of the longest common subsequence of words said at about the same time (Hunt-Szymanski)."""
    middles, furthest = [middle(word) for word in new], _AGREEING_REACHES * reach
    tails: list[_Pair] = []  # the last pair of the best subsequence of each length
    before: dict[_Pair, _Pair | None] = {}
    for i, word in enumerate(old):
        near = range(bisect_left(middles, middle(word) - furthest), bisect_right(middles, middle(word) + furthest))
        for j in (j for j in reversed(near) if _spelling(new[j]) == _spelling(word)):
            length = bisect_left(tails, j, key=lambda pair: pair.new)
            if length == len(tails) or j < tails[length].new:
                before[_Pair(i, j)] = tails[length - 1] if length else None
                tails[length : length + 1] = [_Pair(i, j)]
    pairs = tails[-1:]
    while pairs and (earlier := before[pairs[-1]]):
        pairs.append(earlier)
    return pairs[::-1]


def _between(
    old: list[Word], new: list[Word], span: SampleSpan, corrected: list[Revision], reach: int
) -> list[_Choice]:
    """Return the choices between two agreed words, in order of time."""
    guarded = joined(SampleSpan(edit.start - reach, edit.end + reach) for edit in corrected)
    stretches, choices = around(old, reach), []
    for stretch in stretches:
        own = [word for word in old if _is_within(word, stretch)]
        rivals = [word for word in new if span_meeting(stretches, word) == stretch]
        is_open = all(_is_within(word, span) for word in own) and not any(span_meeting(guarded, word) for word in own)
        choices.append(_Choice(own, rivals, is_open and _is_better(own, rivals, reach)))
    for word in new:
        if _is_within(word, span) and not span_meeting(stretches, word) and not _is_corrected(word, corrected, reach):
            choices.append(_Choice([], [word], is_taken=True))
    return sorted(choices, key=lambda choice: middle((choice.old or choice.new)[0]))


def _is_corrected(word: Word, corrected: list[Revision], reach: int) -> bool:
    """Return whether the owner has already dealt with a word, which a correction may hold beyond its own span."""
    for edit in corrected:
        distance = max(edit.start - word.end, word.start - edit.end)
        is_typed = _spelling(word) in map(_spelling, edit.words)
        if distance < reach or (is_typed and distance < reach * (1 + len(edit.words))):
            return True
    return False


def _is_better(old: list[Word], new: list[Word], reach: int) -> bool:
    """Return whether the new words cover the old, and can be expected to have more letters right."""

    def n_letters(words: list[Word]) -> int:
        return sum(len(_spelling(word)) for word in words)

    def n_right(words: list[Word]) -> float:
        return sum(len(_spelling(word)) * _confidence(word) for word in words)

    covered = around(new, reach)
    return (
        all(span_meeting(covered, word) for word in old)
        and n_letters(new) >= _LEAST_LETTERS * n_letters(old)
        and n_right(new) > n_right(old)
        and mean_confidence(new) > mean_confidence(old) - _CONFIDENCE_SLACK
    )


def _with_punctuation(choices: list[_Choice], span: SampleSpan) -> Iterator[_Choice]:
    """Give an agreed word beside a change its new case and marks, since a sentence may no longer end there."""
    for i, choice in enumerate(choices):
        is_beside = any(other.is_taken for other in choices[max(0, i - 1) : i + 2])
        if choice.is_agreed and is_beside and _is_within(choice.old[0], span):
            (old,), (new,) = choice.old, choice.new
            restyled = Word(new.text, new.stem, new.background, new.flags, old.start, old.end, old.confidence)
            yield choice._replace(new=[restyled], is_taken=new.text != old.text)
        else:
            yield choice


def _edits(choices: Iterator[_Choice], old: list[Word]) -> Iterator[Revision]:
    """Yield an edit for each run of choices that are taken, whose span holds the middle of no word that stays."""
    first = 0
    for is_taken, run in groupby(choices, key=lambda choice: choice.is_taken):
        some = list(run)
        removed, added = [w for choice in some for w in choice.old], [w for choice in some for w in choice.new]
        stop = first + len(removed)
        if is_taken:
            start = max([min(w.start for w in removed + added), *(middle(w) + 1 for w in old[:first][-1:])])
            end = min([max(w.end for w in removed + added) + 1, *map(middle, old[stop : stop + 1])])
            if start < end and all(_is_within(word, SampleSpan(start, end)) for word in removed):
                yield Revision(start, end, _in_order(added, start))
        first = stop


def _in_order(words: list[Word], earliest: int) -> list[Word]:
    for word in words:
        word.start = max(word.start, earliest)
        word.end = earliest = max(word.end, word.start)
    return words
