"""Every ranking method behind one interface. Those that need numpy or an archive are imported when chosen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.core.summary.methods import acoustic, language, vectors
from airgist.core.summary.methods.gist import gist
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import WORDS_PER_MINUTE, in_turn
from airgist.core.summary.story import Story

if TYPE_CHECKING:
    from airgist.analysis.ranking.collection import Collection
    from airgist.audio import Floats

_COUNTING: dict[str, Callable[[Story, Settings], list[float]]] = {
    "confidence": acoustic.confidence,
    "lead": vectors.lead,
    "vsm": vectors.vsm,
    "mmr": vectors.mmr,
    "submodular": vectors.submodular,
    "dlm": language.dlm,
    "klm": language.klm,
}
# The module of each, whose function of that name also takes the `Context`.
_ALGEBRAIC = {
    "lsa": "algebra",
    "mrw": "algebra",
    "lexrank": "algebra",
    "ilp": "ilp",
    "rm": "relevance",
    "trm": "relevance",
    "wrm": "relevance",
    "svm": "svm",
}
METHODS = ("gist", *_COUNTING, *_ALGEBRAIC)
ABSOLUTE = ("gist", "confidence")  # their scores mean the same in every story
NEEDS_ARCHIVE = ("rm", "trm", "wrm", "svm")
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
        from airgist.analysis.ranking.collection import Collection

        if (key := story.subwords is None) not in self._collections:
            self._collections[key] = Collection([Story(s.transcript, s.spans, story.subwords) for s in self._stories])
        return self._collections[key]

    def number_of(self, story: Story) -> int | None:
        return next((i for i, other in enumerate(self._stories) if other.spans is story.spans), None)


@dataclass
class Context:
    """What some methods need beyond the story."""

    archive: Archive = field(default_factory=lambda: Archive([]))  # if empty, the input's stories stand in
    sound: Floats | None = None  # a row for each word of the transcript; see `airgist.audio.prosody`
    svm_weights: Path | None = None  # None for those that ship
    length: Length = field(default_factory=Length)

    @property
    def share(self) -> float:
        """The summary will hold about this share of the words."""
        return self.length.ratio or self.length.per_minute * _SENTENCE_WORDS / WORDS_PER_MINUTE

    def rank(self, stories: list[Story], settings: Settings, length: Length) -> list[list[float]]:
        """Return scores for each story's sentences, which compare across the stories."""
        context = replace(self, archive=self.archive or Archive(stories), length=length)
        indexes = [] if settings.index == "subword" else [stories]
        if settings.index != "word":
            from airgist.lexicon.subwords import subwords

            indexes.append([Story(story.transcript, story.spans, subwords) for story in stories])
        first, *second = (context._scores(index, settings) for index in indexes)
        scores = [_fused(*both) for both in zip(first, *second, strict=True)] if second else first
        if settings.method in ABSOLUTE and not second:
            return scores
        return [in_turn(story.spans, some) for story, some in zip(stories, scores, strict=True)]

    def _scores(self, stories: list[Story], settings: Settings) -> list[list[float]]:
        name = settings.method
        if name == "gist":
            return gist(stories, settings, self.length)
        if name in _COUNTING:
            return [_COUNTING[name](story, settings) for story in stories]
        method = getattr(import_module(f"airgist.analysis.ranking.{_ALGEBRAIC[name]}"), name)
        return [list(method(s, settings, self)) if s.counts else vectors.lead(s, settings) for s in stories]


def standardised(values: list[float]) -> list[float]:
    mean = sum(values) / len(values)
    spread = (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5
    return [(value - mean) / (spread + 1e-9) for value in values]


def _fused(words: list[float], subwords: list[float]) -> list[float]:
    return [a + b for a, b in zip(standardised(words), standardised(subwords), strict=True)]
