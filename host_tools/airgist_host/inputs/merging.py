"""Makes one recording of the lanes of a file, which were recognised apart."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from airgist.card.steps import TICK_SAMPLES
from airgist.card.words_log import GAP
from airgist.core.text.segments import MUSIC, SPOKEN_KINDS, Segment
from airgist.core.text.sentences import sentences
from airgist.core.text.words import BREAK, Transcript, Word
from airgist.core.units import to_samples
from airgist_host.inputs.recording import Recording

_SAME_MOMENT = to_samples(0.7)  # one word this close in two lanes was said once
_ECHOED_SHARE = 0.6  # of a sentence's words; two people talking at once share hardly any
_INTERJECTION_WORDS = 3


class _Sentence(NamedTuple):
    lane: int
    first: int  # its place in the lane's transcript
    words: list[Word]


def merged(lanes: list[Recording]) -> Recording:
    """Return a recording in which sentences are whole and in order of their starts, and gaps are segments."""
    speaking = [lane for lane in lanes if len(lane.transcript)] or lanes[:1]
    recording = Recording(lanes[0].path, speaking[0].transcript, _segments(lanes), sound=speaking[0].sound)
    recording.n_samples = recording.segments[-1].end
    recording.chunks = sorted((chunk for lane in lanes for chunk in lane.chunks), key=lambda chunk: chunk.start)
    recording.find_language()
    if len(speaking) > 1:
        ordered = _ordered(_without_echoes(speaking))
        recording.transcript = Transcript(word for sentence in ordered for word in sentence.words)
        sounds = [lane.sound for lane in speaking if lane.sound is not None]
        recording.sound = np.concatenate([sounds[lane][first : first + len(words)] for lane, first, words in ordered])
    return recording


def _segments(lanes: list[Recording]) -> list[Segment]:
    """Label each stretch by the lane that has most to tell there, and as a gap where none has sound."""
    edges = sorted({0, *(at for lane in lanes for segment in lane.segments for at in (segment.start, segment.end))})
    segments: list[Segment] = []
    for start, end in pairwise(edges):
        covering = [segment for lane in lanes if (segment := _segment_at(lane.segments, start))]
        labels = max(covering, key=_interest, default=Segment(start, end, GAP)).labels()
        if segments and segments[-1].labels() == labels:
            segments[-1].end = end
        else:
            segments.append(Segment(start, end, *labels))
    return segments


def _segment_at(segments: list[Segment], position: int) -> Segment | None:
    i = bisect_right(segments, position, key=lambda segment: segment.start) - 1
    return segments[i] if i >= 0 and position < segments[i].end else None


def _interest(segment: Segment) -> tuple[bool, ...]:
    return segment.kind in SPOKEN_KINDS, not segment.unclear, segment.kind == MUSIC


def _without_echoes(lanes: list[Recording]) -> list[_Sentence]:
    """Return the lanes' sentences. Of one that several lanes hold, keep the fullest and surest."""
    found = [
        _Sentence(number, first, [lane.transcript[i] for i in range(first, stop)])
        for number, lane in enumerate(lanes)
        for first, stop in sentences(lane.transcript)
    ]
    is_kept = [bytearray(len(lane.transcript)) for lane in lanes]

    def is_echo(word: Word, own_lane: int) -> bool:
        for number, lane in enumerate(lanes):
            words = lane.transcript
            near = range(*(bisect_left(words.starts, word.start + by) for by in (-_SAME_MOMENT, _SAME_MOMENT)))
            if number != own_lane and any(is_kept[number][i] and words.stems[i] == word.stem for i in near):
                return True
        return False

    kept = []
    for sentence in sorted(found, key=lambda sentence: -sum(abs(word.confidence) for word in sentence.words)):
        lane, first, words = sentence
        if sum(is_echo(word, lane) for word in words) < _ECHOED_SHARE * len(words):
            is_kept[lane][first : first + len(words)] = [True] * len(words)
            kept.append(sentence)
    return kept


def _ordered(found: list[_Sentence]) -> list[_Sentence]:
    """Order the sentences, and move the starts of words that overlap, since words are looked up by their starts.

    A sentence keeps its own start and end, so that it plays whole: its words that follow the start of the next
    are given that start. Only an interjection is moved instead, to the end of the sentence that it falls in.
    """
    ordered: list[_Sentence] = []
    for sentence in sorted(found, key=lambda sentence: (sentence.words[0].start, sentence.lane, sentence.first)):
        if ordered and ordered[-1].lane != sentence.lane:
            sentence.words[0].flags |= BREAK
        last = ordered[-1].words[-1] if ordered else None
        if last and len(sentence.words) <= _INTERJECTION_WORDS and sentence.words[0].start <= last.start:
            for word in sentence.words:
                word.start = max(word.start, last.start + TICK_SAMPLES)
                word.end = max(word.end, word.start + TICK_SAMPLES)
        ordered.append(sentence)
    for sentence, following in reversed(list(pairwise(ordered))):
        latest = max(0, following.words[0].start - TICK_SAMPLES)
        for word in sentence.words:
            word.start = min(word.start, latest)
    return ordered
