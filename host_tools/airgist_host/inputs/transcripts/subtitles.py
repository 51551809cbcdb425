"""Reads SubRip and WebVTT. A cue's time is shared among its words by their length."""

import html
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from airgist.core.text.words import BREAK, Word
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.inputs.transcripts.faults import LATEST_S, BadLine, CutShort, words_up_to_cut

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,6}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*[-\u2013\u2014]+\s*>\s*{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\s*\d+:\S*\s*-+>")
_START_OF_TIMING = re.compile(r"\d\d:[\d:.,]*[ -]*")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
# Tags, positioning codes, descriptions such as [applause], and lyrics between notes.
_NOT_SPEECH = re.compile(r"</?[a-zA-Z0-9][^<>]{0,200}>|\{\\[^{}]{0,200}\}|\[[^\[\]]{0,80}\]|♪[^♪]*♪?")
_INSTANT = to_samples(0.1)
_SPEAKER_MARKS = ("-", ">>", ">>>")


class _Cue(NamedTuple):
    start: int
    end: int
    lines: list[str]


def parse(text: str) -> Iterator[Word]:
    return words_up_to_cut(_cues(text), _words)


def _cues(text: str) -> Iterator[_Cue]:
    lines = [line.strip() for line in text.rstrip().splitlines()]
    cue, in_comment = None, False
    for i, line in enumerate(lines):
        is_last, opens_block = i == len(lines) - 1, i == 0 or not lines[i - 1]
        fault = None
        if timing := _TIMING.fullmatch(line):
            cue, in_comment = _Cue(_samples(*timing.groups()[:4]), _samples(*timing.groups()[4:]), []), False
            if cue.start <= cue.end <= to_samples(LATEST_S):
                yield cue  # its lines are filled in as they are met
            else:
                fault = "has impossible times"
        elif _BROKEN_TIMING.match(line) or (is_last and _START_OF_TIMING.fullmatch(line)):
            fault = "should read like 00:01:02,500 --> 00:01:04,000"
        elif opens_block and _NOT_A_CUE.match(line):
            in_comment = True
        elif cue and line and not in_comment and not _names_next_cue(lines, i, cue):
            cue.lines.append(line)
        if fault and is_last:
            raise CutShort(i + 1, line)
        if fault:
            raise BadLine(i + 1, line, fault)
    if lines and not cue:
        raise BadLine(1, lines[0], "starts a file with no cue times. If it is plain text, name it .txt")


def _names_next_cue(lines: list[str], i: int, cue: _Cue) -> bool:
    """Say whether line `i` names a cue. SubRip's are numbers, with or without blank lines; WebVTT's are anything."""
    if lines[i].isdigit():
        following = next((line for line in lines[i + 1 : i + 3] if line), "")
        adjoins = i + 1 < len(lines) and bool(lines[i + 1])
        is_timing = _TIMING.fullmatch(following) or _START_OF_TIMING.match(following)
        return bool(is_timing and (adjoins or not lines[i - 1]) and (cue.lines or not lines[i - 1]))
    return not lines[i - 1] and i + 1 < len(lines) and bool(_TIMING.fullmatch(lines[i + 1]))


def _samples(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    return to_samples(int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}"))


def _words(cues: list[_Cue]) -> Iterator[Word]:
    shown: list[str] = []
    latest = 0
    for cue in sorted(cues, key=lambda cue: cue.start):
        cleaned = html.unescape(_NOT_SPEECH.sub("", "\n".join(cue.lines)))
        lines = [" ".join(line.split()) for line in cleaned.splitlines() if line.strip()]
        # Rolling captions show the last line again above each new one, and for an instant by itself.
        rolls = lines[:1] == shown[-1:] and (len(lines) > 1 or cue.end - cue.start < _INSTANT)
        shown = lines
        new_lines = lines[1:] if rolls else lines
        tokens = [token for line in new_lines for token in _tokens(line)]
        if not tokens:
            continue
        start, latest = max(cue.start, min(latest, cue.end)), max(latest, cue.end)
        edges = [0, *accumulate(len(token) + 1 for token, _ in tokens)]
        times = [start + (cue.end - start) * edge // edges[-1] for edge in edges]
        for (token, opens_turn), span in zip(tokens, pairwise(times), strict=True):
            word = make_word(token, *span)
            if opens_turn:
                word.flags |= BREAK
            yield word


def _tokens(line: str) -> list[tuple[str, bool]]:
    """Return the line's words, each with whether a new speaker starts at it."""
    first, *rest = line.split()
    if first in _SPEAKER_MARKS and rest:
        return [(token, i == 0) for i, token in enumerate(rest)]
    return [(token, False) for token in (first, *rest)]
