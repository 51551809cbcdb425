"""Lays a span's recordings end to end. A clip and its subtitles are both made from this, so they agree."""

from bisect import bisect_right
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from airgist.card.layout import REEL_SAMPLES, Place
from airgist.core.text.words import BREAK, Transcript
from airgist.core.units import to_samples
from airgist_host.library.calendar import TimeSpan
from airgist_host.library.changes.adding import ADDED
from airgist_host.library.library import Library
from airgist_host.library.rows import Sentence, Stations
from airgist_host.library.runs.passages import read_span
from airgist_host.library.runs.takes import SAMPLES_PER_MS, Take, sentences_in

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


def recordings_in(library: Library, span: TimeSpan, stations: Stations) -> list[Take]:
    """Return a take for each recording that has words in a span, whether or not its audio is left.

    Each station's are together, so that two that were on the air at once are never mixed.
    """
    takes: list[Take] = []
    in_runs = sorted(sentences_in(library, span), key=lambda sentence: (sentence.run, sentence.start))
    for (run, station), own in groupby(in_runs, lambda sentence: (sentence.run, sentence.station)):
        first, *rest = own
        is_retuned = takes and takes[-1].run == run
        lead = 0 if is_retuned else min(first.start, (first.utc_ms - span.start_ms) * SAMPLES_PER_MS)
        end = max(sentence.end for sentence in (first, *rest))
        takes.append(Take(first.utc_ms - lead // SAMPLES_PER_MS, run, first.start - lead, end, station))
    takes = sorted(take for take in takes if stations is None or take.station in stations)
    began_ms = {take.station: take.utc_ms for take in reversed(takes)}
    return sorted(takes, key=lambda take: (began_ms[take.station], take.station))


def whole_if_added(library: Library, take: Take) -> Take:
    """Return all of a take's file, if it came from one. Its time may be only a guess that puts midnight within it."""
    if not (library.card.reel_at(Place(take.run, take.start)).path / ADDED).exists():
        return take
    *_, last = takewhile(lambda reel: reel.run == take.run, library.card.reels(Place(take.run, 0)))
    row = library.index.reel(last.name)
    end = last.origin + (row.n_samples if row else REEL_SAMPLES)
    return Take(take.utc_ms - take.start // SAMPLES_PER_MS, take.run, 0, max(end, take.end), take.station)


def words_of(library: Library, take: Take) -> Transcript:
    return read_span(library, take.run, take.start, take.end).transcript


def words_in_clip(library: Library, clip: list[Placed]) -> Transcript:
    """Return the words of the takes, timed from the start of the clip."""
    timed = Transcript()
    for take, offset in clip:
        words = words_of(library, take)
        for i in range(len(words)):
            word = words[i]
            word.start, word.end = (offset + min(at, take.end) - take.start for at in (word.start, word.end))
            if i == 0:
                word.flags |= BREAK
            timed.append(word)
    return timed


def count_outside(sentences: list[Sentence], takes: list[Take]) -> int:
    """Count the sentences of which the takes have no audio."""
    by_place = sorted(takes, key=lambda take: (take.run, take.end))
    ends = [(take.run, take.end) for take in by_place]
    n_inside = 0
    for sentence in sentences:
        i = bisect_right(ends, (sentence.run, sentence.start))
        n_inside += any(take.run == sentence.run and take.start <= sentence.end for take in by_place[i : i + 1])
    return len(sentences) - n_inside
