"""From a recording to its stories, key words and summary."""

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from airgist.analysis.ranking.ranker import Archive, Context
from airgist.analysis.stories import find_stories
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text import confidence
from airgist.core.text.words import UNTIMED
from airgist.core.units import to_seconds
from airgist_host.inputs.recording import Recording

_STORY_KEYWORDS = 6


@dataclass
class Choices:
    """Everything that a user can set about a summary."""

    length: Length = field(default_factory=Length)
    settings: Settings = field(default_factory=Settings)
    archive: Archive = field(default_factory=lambda: Archive([]))
    svm_weights: Path | None = None
    n_keywords: int = 10
    refine: bool = False
    names: list[str] = field(default_factory=list)


class Passage(NamedTuple):
    text: str
    start: float | None
    end: float | None
    confidence: float | None
    rank: int
    span: tuple[int, int]  # its first word, and the one after its last


class StorySummary(NamedTuple):
    start: float | None
    end: float | None
    keywords: list[str]
    summary: list[Passage]


class Result(NamedTuple):
    recording: Recording
    keywords: list[str]
    stories: list[StorySummary]

    @property
    def passages(self) -> list[Passage]:
        return [passage for story in self.stories for passage in story.summary]


def stories_of(recording: Recording) -> list[Story]:
    return find_stories(recording.transcript, recording.sound)


def summarise_recording(recording: Recording, choices: Choices) -> Result:
    stories = stories_of(recording)
    context = Context(choices.archive, recording.sound, choices.svm_weights)
    chosen = summarise(stories, choices.length, choices.settings, context.rank)
    pending = sorted(((span, rank) for rank, span in enumerate(chosen, 1)), reverse=True)
    summaries = []
    for story in stories:
        first, stop = story.spans[0][0], story.spans[-1][1]
        passages = []
        while pending and pending[-1][0][0] < stop:
            passages.append(passage_at(recording, *pending.pop()))
        n_keywords = choices.n_keywords if len(stories) == 1 else min(choices.n_keywords, _STORY_KEYWORDS)
        summaries.append(StorySummary(*times(recording, first, stop), keywords([story], n_keywords), passages))
    return Result(recording, keywords(stories, choices.n_keywords), summaries)


def passage_at(recording: Recording, span: tuple[int, int], rank: int) -> Passage:
    sure = confidence.of_passage(recording.transcript, *span)
    return Passage(recording.transcript.quote(*span), *times(recording, *span), sure and round(sure, 3), rank, span)


def times(recording: Recording, first: int, stop: int) -> tuple[float | None, float | None]:
    """Of words without times of their own, the bounds of the windows that hold them."""
    transcript, chunks = recording.transcript, recording.chunks
    if not transcript.is_timed():
        return None, None
    start, end = transcript.starts[first], transcript.ends[stop - 1]
    if transcript.flags[first] & UNTIMED:
        before, after = (bisect_right(chunks, at, key=lambda chunk: chunk.start) - 1 for at in (start, end - 1))
        start, end = chunks[before].start, chunks[after].end
    return to_seconds(start), to_seconds(end)
