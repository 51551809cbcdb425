"""SubRip and WebVTT. A cue's time is shared among its words by their length."""

import html
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from airgist.core.clock import to_samples
from airgist.core.words import BREAK, Word
from airgist.lexicon import make_word
from airgist_host.transcripts.faults import LATEST_S, BadLine, CutShort

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,6}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*[-\u2013\u2014]+\s*>\s*{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\s*[\d:.,]+\s*-->|\s*\d\d:\d\d:[\d,.]*\s*-*$")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
# Tags, positioning codes, descriptions such as [applause], and lyrics between notes.
_NOT_SPEECH = re.compile(r"</?[a-zA-Z0-9][^<>]{0,200}>|\{\\[^{}]{0,200}\}|\[[^\[\]]{0,80}\]|♪[^♪]*♪?")
_SPEAKER_MARKS = ("-", ">>", ">>>")


class _Cue(NamedTuple):
    start: int
    end: int
    lines: list[str]


def parse(text: str) -> Iterator[Word]:
    cues: list[_Cue] = []
    try:
        cues.extend(_cues(text))
    except CutShort:
        yield from _words(cues)
        raise
    yield from _words(cues)


def _cues(text: str) -> Iterator[_Cue]:
    lines = text.rstrip().splitlines()
    cue, in_comment, found = None, False, False
    for number, (before, line, after) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False), 1):
        if timing := _TIMING.fullmatch(line):
            start, end = _samples(*timing.groups()[:4]), _samples(*timing.groups()[4:])
            if not start <= end <= to_samples(LATEST_S):
                problem = "has impossible times"
                raise CutShort(number, line) if number == len(lines) else BadLine(number, line, problem)
            cue, in_comment, found = _Cue(start, end, []), False, True
            yield cue  # its lines are filled in as they are met
        elif _BROKEN_TIMING.match(line) and "-" in line or (number == len(lines) and _BROKEN_TIMING.match(line)):
            problem = "should read like 00:01:02,500 --> 00:01:04,000"
            raise CutShort(number, line) if number == len(lines) else BadLine(number, line, problem)
        elif not before.strip() and _NOT_A_CUE.match(line):
            in_comment = True
        elif cue and not in_comment and line.strip():
            is_number = line.strip().isdigit() and not _TIMING.fullmatch(before)
            is_name = _TIMING.fullmatch(after) and (is_number or not before)
            if not is_name and not (is_number and not before.strip()):
                cue.lines.append(line.strip())
    if lines and not found:
        raise BadLine(1, lines[0], "starts a file with no cue times. If it is plain text, name it .txt")


def _samples(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    return to_samples(int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}"))


def _words(cues: list[_Cue]) -> Iterator[Word]:
    shown: list[str] = []
    latest = 0
    for cue in sorted(cues, key=lambda cue: cue.start):
        cleaned = html.unescape(_NOT_SPEECH.sub("", "\n".join(cue.lines)))
        lines = [" ".join(line.split()) for line in cleaned.splitlines() if line.strip()]
        # Rolling captions show the last line again above each new one, and for an instant by itself.
        rolls = lines[:1] == shown[-1:] and (len(lines) > 1 or cue.end - cue.start < to_samples(0.1))
        shown, tokens = lines, []
        for line in lines[rolls:]:
            first, *rest = line.split()
            new_speaker = first in _SPEAKER_MARKS and rest
            tokens += [(token, bool(new_speaker) and i == 0) for i, token in enumerate(rest if new_speaker else [first, *rest])]
        if not tokens:
            continue
        start, latest = max(cue.start, min(latest, cue.end)), max(latest, cue.end)
        edges = [0, *accumulate(len(token) + 1 for token, _ in tokens)]
        times = [start + (cue.end - start) * edge // edges[-1] for edge in edges]
        for (token, breaks), span in zip(tokens, pairwise(times), strict=True):
            word = make_word(token, *span)
            word.flags |= BREAK * breaks
            yield word
