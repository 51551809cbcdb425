"""Lays a span's audio end to end. A clip and its subtitles are both made from this, so they agree."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from airgist.core.units import to_samples
from airgist_host.library.rows import Sentence
from airgist_host.library.runs.takes import SAMPLES_PER_MS, Take
from airgist_host.output.export.text import Cue

_LONGEST_SILENCE = to_samples(60)  # a longer break in the audio is cut
_CUT_SILENCE = to_samples(2)
_CLOCK_SLACK_MS = 2000  # by which a recording can seem to overlap the one that follows it


class Placed(NamedTuple):
    take: Take
    offset: int  # samples from the start of the clip


def stations_at_once(takes: list[Take]) -> list[str]:
    """Return the stations that were recorded at the same time as another, which no one clip can hold."""
    overlaps = [(a, b) for a, b in pairwise(takes) if a.station != b.station and b.utc_ms < a.end_ms - _CLOCK_SLACK_MS]
    return sorted({take.station for pair in overlaps for take in pair})


def lay_out(takes: list[Take]) -> list[Placed]:
    """Place each take after the one before. The clip starts with the first, and only short breaks keep their length."""
    placed = [Placed(take, 0) for take in takes[:1]]
    for before, take in pairwise(takes):
        if take.run == before.run:
            silence = max(0, take.start - before.end)
        else:
            silence = max(0, take.utc_ms - before.end_ms) * SAMPLES_PER_MS
        if silence > _LONGEST_SILENCE:
            silence = _CUT_SILENCE
        placed.append(Placed(take, placed[-1].offset + before.end - before.start + silence))
    return placed


def cues_in_clip(sentences: list[Sentence], clip: list[Placed]) -> list[Cue]:
    """Return a cue for each sentence of which the clip has any audio."""
    by_place = sorted(clip, key=lambda placed: (placed.take.run, placed.take.end))
    ends = [(placed.take.run, placed.take.end) for placed in by_place]
    cues = []
    for sentence in sentences:
        i = bisect_right(ends, (sentence.run, sentence.start))
        for take, offset in by_place[i : i + 1]:
            if take.run == sentence.run and take.start <= sentence.end:
                start, end = max(take.start, sentence.start), min(take.end, sentence.end)
                start_ms, end_ms = ((offset + position - take.start) // SAMPLES_PER_MS for position in (start, end))
                cues.append(Cue(start_ms, end_ms, sentence.text))
    return sorted(cues)


def cues_from(origin_ms: int, sentences: list[Sentence]) -> list[Cue]:
    """Return a cue for each sentence, timed by the clock."""
    return [
        Cue(s.utc_ms - origin_ms, s.utc_ms - origin_ms + (s.end - s.start) // SAMPLES_PER_MS, s.text) for s in sentences
    ]
