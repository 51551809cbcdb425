"""Segments: the account of what each stretch of the input was."""

from airgist.core.clock import to_samples
from airgist.core.words import Transcript

SPEECH = "speech"
TELEPHONE = "telephone"
SPEECH_OVER_MUSIC = "speech_over_music"
MUSIC = "music"
NOISE = "noise"

SHORTEST_NOISE = to_samples(2)  # a shorter pause belongs to the segment around it


class Segment:
    def __init__(self, start: int, end: int, kind: str) -> None:
        self.start = start
        self.end = end
        self.kind = kind


def segments_from_words(transcript: Transcript) -> list[Segment]:
    """For a timed transcript without its audio: speech where there are words, noise between."""
    segments = [Segment(0, 0, SPEECH)]
    for start, end in zip(transcript.starts, transcript.ends):
        if start - segments[-1].end >= SHORTEST_NOISE:
            segments += [Segment(segments[-1].end, start, NOISE), Segment(start, end, SPEECH)]
        segments[-1].end = max(segments[-1].end, end)
    return [segment for segment in segments if segment.end > segment.start] or segments[:1]
