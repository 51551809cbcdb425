"""What some ranking methods need beyond the story itself."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.core.summary.methods.settings import Length
from airgist.core.summary.selection import WORDS_PER_MINUTE
from airgist.core.summary.story import Story

if TYPE_CHECKING:
    from airgist.analysis.ranking.collection import Collection
    from airgist.audio import Floats

_SENTENCE_WORDS = 22


class Archive:
    """Documents for the relevance models to learn from, indexed when first needed."""

    def __init__(self, stories: list[Story]) -> None:
        self._stories = stories
        self._collections: dict[bool, Collection] = {}

    def __len__(self) -> int:
        return len(self._stories)

    def like(self, story: Story) -> Collection:
        """Return the collection with the same kind of term as the story."""
        from airgist.analysis.ranking.collection import Collection  # which needs scipy

        by_word = story.subwords is None
        if by_word not in self._collections:
            self._collections[by_word] = Collection(
                [Story(s.transcript, s.spans, story.subwords) for s in self._stories]
            )
        return self._collections[by_word]

    def number_of(self, story: Story) -> int | None:
        return next((i for i, other in enumerate(self._stories) if other.spans is story.spans), None)


@dataclass
class Resources:
    archive: Archive = field(default_factory=lambda: Archive([]))  # if empty, the input's stories stand in
    sound: Floats | None = None  # a row for each word of the transcript; see `airgist.audio.prosody`
    svm_weights: Path | None = None  # None for those that ship
    length: Length = field(default_factory=Length)

    @property
    def share(self) -> float:
        """The summary will hold about this share of the words."""
        return self.length.ratio or self.length.per_minute * _SENTENCE_WORDS / WORDS_PER_MINUTE
