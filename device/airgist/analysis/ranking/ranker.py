"""Every ranking method behind one interface. Those that need numpy or scipy are imported when chosen."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from airgist.analysis.ranking.resources import Archive as Archive
from airgist.analysis.ranking.resources import Resources
from airgist.core.summary.methods import acoustic, language, vectors
from airgist.core.summary.methods.gist import gist
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import in_turn
from airgist.core.summary.story import Story

_COUNTING: dict[str, Callable[[Story, Settings], list[float]]] = {
    "confidence": acoustic.confidence,
    "lead": vectors.lead,
    "vsm": vectors.vsm,
    "mmr": vectors.mmr,
    "submodular": vectors.submodular,
    "dlm": language.dlm,
    "klm": language.klm,
}
_WITH_NUMPY = ("lsa", "mrw", "lexrank")
WITH_SCIPY = ("ilp", "rm", "trm", "wrm", "svm")
METHODS = ("gist", *_COUNTING, *_WITH_NUMPY, *WITH_SCIPY)
ABSOLUTE = ("gist", "confidence")  # their scores mean the same in every story


class Context(Resources):
    """Ranks sentences by any method, with what that method needs."""

    def rank(self, stories: list[Story], settings: Settings, length: Length) -> list[list[float]]:
        """Return scores for each story's sentences, which compare across the stories."""
        context = replace(self, archive=self.archive or Archive(stories), length=length)
        if settings.index == "word":
            scores = context._scores(stories, settings)
        elif settings.index == "subword":
            scores = context._scores(_by_subword(stories), settings)
        else:
            both = context._scores(stories, settings), context._scores(_by_subword(stories), settings)
            scores = [_fused(*pair) for pair in zip(*both, strict=True)]
        if settings.method in ABSOLUTE and settings.index in ("word", "subword"):
            return scores
        return [in_turn(story.spans, some) for story, some in zip(stories, scores, strict=True)]

    def _scores(self, stories: list[Story], settings: Settings) -> list[list[float]]:
        name = settings.method
        if name == "gist":
            return gist(stories, settings, self.length)
        if name in _COUNTING:
            return [_COUNTING[name](story, settings) for story in stories]
        method = _imported(name)
        return [list(method(s, settings, self)) if s.counts else vectors.lead(s, settings) for s in stories]


def _imported(name: str) -> Callable[[Story, Settings, Resources], Iterable[float]]:
    if name in _WITH_NUMPY:
        from airgist.analysis.ranking import algebra

        return getattr(algebra, name)
    if name == "ilp":
        from airgist.analysis.ranking.ilp import ilp

        return ilp
    if name == "svm":
        from airgist.analysis.ranking.svm import svm

        return svm
    from airgist.analysis.ranking import relevance

    return getattr(relevance, name)


def _by_subword(stories: list[Story]) -> list[Story]:
    from airgist.lexicon.subwords import subwords

    return [Story(story.transcript, story.spans, subwords) for story in stories]


def standardised(values: list[float]) -> list[float]:
    mean = sum(values) / len(values)
    spread = (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5
    return [(value - mean) / (spread + 1e-9) for value in values]


def _fused(words: list[float], subwords: list[float]) -> list[float]:
    return [a + b for a, b in zip(standardised(words), standardised(subwords), strict=True)]
