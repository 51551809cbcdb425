"""NIST time-marked words: `recording channel start duration word [confidence]`, one a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from airgist.core.text.words import UNKNOWN, Word
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.inputs.transcripts.faults import LATEST_S, BadLine, CutShort, words_up_to_cut

_NOT_A_WORD = re.compile(r"<.*>|\[.*\]|%\w+|@")  # <eps>, [noise], %hesitation
_FORM = "should read: recording channel start duration word [confidence from 0 to 1]"


class Mark(NamedTuple):
    recording: str
    channel: str
    start_s: float
    duration_s: float
    text: str
    confidence: float
    alternative: tuple[int, int] = (0, 0)  # between <ALT_BEGIN> and <ALT_END>: which group, and which way in it


def marks(text: str) -> Iterator[Mark]:
    lines, group, way = text.splitlines(), 0, 0
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if fields[2:4] == ["*", "*"]:
            group, way = {"<ALT_BEGIN>": (number, 0), "<ALT>": (group, way + 1)}.get(fields[-1].upper(), (0, 0))
        if not fields or fields[0].startswith((";;", "#")) or fields[2:4] == ["*", "*"]:
            continue
        try:
            yield _mark(fields)._replace(alternative=(group, way))
        except ValueError:
            cut = number == len(lines) > 1 and len(fields) < 5
            raise (CutShort(number, line) if cut else BadLine(number, line, _FORM)) from None


def parse(text: str) -> Iterator[Word]:
    return words_up_to_cut(marks(text), _words)


def _mark(fields: list[str]) -> Mark:
    recording, channel, start, duration, text, *rest = fields
    start_s, duration_s = (float(value.replace(",", ".")) for value in (start, duration))
    duration_s = 0.0 if -0.05 < duration_s < 0 else duration_s  # as rounding leaves a word with no length
    confidence = float(rest[0].replace(",", ".")) if rest and rest[0].upper() != "NA" else UNKNOWN
    # Rounding leaves some recognisers' posteriors just over 1.
    if not (0 <= start_s <= start_s + duration_s <= LATEST_S and (0 <= confidence <= 1.01 or confidence == UNKNOWN)):
        raise ValueError
    return Mark(recording, channel, start_s, duration_s, text, min(confidence, 1))


def _words(found: list[Mark]) -> Iterator[Word]:
    """Channels are mixed by time. Recordings are laid end to end, since each counts from zero."""
    recordings: dict[str, list[Mark]] = {}
    for mark in found:
        recordings.setdefault(mark.recording.lower(), []).append(mark)
    offset_s = 0.0
    for recording in recordings.values():
        for mark in sorted(recording, key=lambda mark: mark.start_s):
            if not _NOT_A_WORD.fullmatch(mark.text) and not mark.alternative[1]:
                start_s = offset_s + mark.start_s
                yield make_word(mark.text, to_samples(start_s), to_samples(start_s + mark.duration_s), mark.confidence)
        offset_s += max(mark.start_s + mark.duration_s for mark in recording)
