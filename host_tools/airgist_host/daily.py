"""The digest of several recordings, as plain values for printing."""

from typing import NamedTuple

from airgist.core.summary.adverts import flag_by_wording
from airgist.core.summary.digest import digest
from airgist.core.summary.entry import Quote
from airgist.core.summary.methods.settings import Settings
from airgist_host.analysis import Passage, passage_at, stories_of, times
from airgist_host.inputs.recording import Recording


class Place(NamedTuple):
    file: str
    start: float | None


class Item(NamedTuple):
    """One with no summary is one of the rest."""

    keywords: list[str]
    heard: list[Place]
    summary: list[tuple[str, Passage]]  # each with its file
    later: list[tuple[str, Passage]]


def digest_of(recordings: list[Recording], minutes: float, settings: Settings) -> list[Item]:
    """The recordings are taken to be in order of time."""
    flag_by_wording([recording.transcript for recording in recordings])
    found = [(recording, story) for recording in recordings for story in stories_of(recording)]

    def place(opening: Quote) -> Place:
        recording = found[opening.story][0]
        return Place(str(recording.path), times(recording, *opening.span)[0])

    def quoted(quotes: list[Quote]) -> list[tuple[str, Passage]]:
        return [
            (str(found[q.story][0].path), passage_at(found[q.story][0], q.span, k)) for k, q in enumerate(quotes, 1)
        ]

    entries = digest([story for _, story in found], minutes, settings)
    return [Item(e.keywords, list(map(place, e.airings)), quoted(e.summary), quoted(e.later)) for e in entries]
