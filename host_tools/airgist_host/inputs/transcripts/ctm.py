"""Reads NIST time-marked words: `recording channel start duration word [confidence]`, one a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from airgist.core.text.words import UNKNOWN, Word
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.inputs.transcripts.faults import LATEST_S, BadLine, CutShort, words_up_to_cut

_NOT_A_WORD = re.compile(r"<.*>|\[.*\]|%\w+|@")  # <eps>, [noise], %hesitation
_FORM = "should read: recording channel start duration word [confidence from 0 to 1]"
_FEWEST_FIELDS = 5
_ROUNDING_S = 0.05  # rounding can leave a word with no length a little under it,
_MOST_CONFIDENCE = 1.01  # and a posterior just over 1


class Alternative(NamedTuple):
    """Says where a word stands between <ALT_BEGIN> and <ALT_END>."""

    group: int  # 0 outside any
    way: int


ONLY_WAY = Alternative(0, 0)


class Mark(NamedTuple):
    recording: str
    channel: str
    start_s: float
    duration_s: float
    text: str
    confidence: float
    alternative: Alternative = ONLY_WAY


def marks(text: str) -> Iterator[Mark]:
    lines, alternative = text.splitlines(), ONLY_WAY
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if fields[2:4] == ["*", "*"]:
            openings = {"<ALT_BEGIN>": Alternative(number, 0), "<ALT>": alternative._replace(way=alternative.way + 1)}
            alternative = openings.get(fields[-1].upper(), ONLY_WAY)
            continue
        if not fields or fields[0].startswith((";;", "#")):
            continue
        try:
            yield _mark(fields)._replace(alternative=alternative)
        except ValueError:
            if number == len(lines) > 1 and len(fields) < _FEWEST_FIELDS:
                raise CutShort(number, line) from None
            raise BadLine(number, line, _FORM) from None


def parse(text: str) -> Iterator[Word]:
    return words_up_to_cut(marks(text), _words)


def _mark(fields: list[str]) -> Mark:
    recording, channel, start, duration, text, *rest = fields
    start_s, duration_s = (float(value.replace(",", ".")) for value in (start, duration))
    if -_ROUNDING_S < duration_s < 0:
        duration_s = 0.0
    confidence = float(rest[0].replace(",", ".")) if rest and rest[0].upper() != "NA" else UNKNOWN
    is_probability = 0 <= confidence <= _MOST_CONFIDENCE or confidence == UNKNOWN
    if not (0 <= start_s <= start_s + duration_s <= LATEST_S and is_probability):
        raise ValueError
    return Mark(recording, channel, start_s, duration_s, text, min(confidence, 1))


def _words(found: list[Mark]) -> Iterator[Word]:
    """Mix the channels by time, and lay the recordings end to end, since each counts from zero."""
    recordings: dict[str, list[Mark]] = {}
    for mark in found:
        recordings.setdefault(mark.recording.lower(), []).append(mark)
    offset_s = 0.0
    for recording in recordings.values():
        for mark in sorted(recording, key=lambda mark: mark.start_s):
            if not _NOT_A_WORD.fullmatch(mark.text) and not mark.alternative.way:
                start_s = offset_s + mark.start_s
                yield make_word(mark.text, to_samples(start_s), to_samples(start_s + mark.duration_s), mark.confidence)
        offset_s += max(mark.start_s + mark.duration_s for mark in recording)
