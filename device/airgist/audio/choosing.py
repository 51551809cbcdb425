"""Chooses which of a file's sound tracks to read."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import av

from airgist.audio import Floats
from airgist.audio.frames import Analyser
from airgist.audio.partition.partitioner import Partitioner

_MOST_TRACKS = 8
_UNTAGGED = (None, "", "und")


class Choice(NamedTuple):
    numbers: list[int]
    unread: list[str]  # a sentence for each other track


def choose_tracks(
    streams: list[av.AudioStream], names: list[str], blocks_of: Callable[[int], Iterable[Floats]]
) -> Choice:
    """Choose the first track that has speech, and each other with speech that is not tagged as another language."""
    numbers: list[int] = []
    reasons: dict[int, str] = {}
    for number, stream in enumerate(streams):
        language = streams[numbers[0]].language if numbers else None
        if language not in _UNTAGGED and stream.language not in (language, *_UNTAGGED):
            reasons[number] = "it is in another language"
        elif len(numbers) == _MOST_TRACKS:
            reasons[number] = f"at most {_MOST_TRACKS} are"
        elif _has_speech(blocks_of(number)):
            numbers.append(number)
        else:
            reasons[number] = "no speech was found in it"
    numbers = numbers or [0]
    return Choice(numbers, [f"{names[n]} was not read: {reason}." for n, reason in reasons.items() if n not in numbers])


def _has_speech(blocks: Iterable[Floats]) -> bool:
    """Say whether the blocks hold speech, reading only as far as the first of it."""
    analyser, partitioner = Analyser(), Partitioner()
    if any(partitioner.feed(frames).spoken.any() for block in blocks for frames in analyser.feed(block)):
        return True
    return any(labels.spoken.any() for labels in (*map(partitioner.feed, analyser.flush()), partitioner.flush()))
