"""Chooses the sentences for a second pass, and the names that it should expect in each."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from airgist.analysis.second_pass.reconciling import SURE, likeness
from airgist.audio.windows import LONGEST_WINDOW
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text.words import CAPITAL, FACT, FUNCTION, UNTIMED, Word, bare
from airgist.core.units import to_samples
from airgist.lexicon.watch import find_hits, is_uncommon

if TYPE_CHECKING:
    from airgist.core.summary.summarise import Rank

_MORE = 2  # times the summary's length that is offered
_MARGIN, _LEAST_MARGIN = to_samples(0.4), to_samples(0.1)
_HINTED, _MOST_NAMES = 0.45, 3


class Candidate(NamedTuple):
    span: tuple[int, int]  # in the transcript
    words: list[Word]
    room: tuple[int, int]  # the samples between its neighbours, as far as they are its own
    excerpt: tuple[int, int]  # those that are heard again
    listed: list[str]  # by the user, and like something in it
    names: list[str]  # that the first pass was sure of elsewhere in its story, and that are like something in it

    @property
    def reach(self) -> tuple[int, int]:
        """The samples within which all its words start."""
        return self.words[0].start, max(self.words[-1].end, self.words[-1].start + 1)


def candidates(
    stories: list[Story], length: Length, settings: Settings, rank: "Rank", listed: Sequence[str], share: float
) -> list[Candidate]:
    """In order of time. Those with a listed phrase come first, then the best, up to `share` of the talk."""
    if not stories:
        return []
    transcript, sentences = stories[0].transcript, [(span, story) for story in stories for span in story.spans]
    firsts = [span[0] for span, _ in sentences]

    def holding(first: int, stop: int) -> range:
        return range(max(0, bisect_right(firsts, first) - 1), bisect_right(firsts, stop - 1))

    hits = find_hits(list(listed), [transcript[i] for i in range(len(transcript))]) if listed else []
    wider = Length(_MORE * length.per_minute, length.ratio and _MORE * length.ratio, length.ngram)
    wanted = [(hit.first, hit.stop) for hit in hits]
    wanted += summarise(stories, length, settings, rank) + summarise(stories, wider, settings, rank)
    left = max(
        LONGEST_WINDOW,
        share * sum(transcript.ends[s.spans[-1][1] - 1] - transcript.starts[s.spans[0][0]] for s in stories),
    )
    names = {id(story): _sure_names(story) for story in stories}
    chosen = []
    for (first, stop), story in (sentences[k] for k in dict.fromkeys(k for span in wanted for k in holding(*span))):
        words = [transcript[i] for i in range(first, stop)]
        before = transcript.pause_before(first) // 2 if first else min(words[0].start, _MARGIN)
        after = transcript.pause_before(stop) // 2 if stop < len(transcript) else 0
        room = words[0].start - min(before, _MARGIN), words[-1].end + min(after, _MARGIN)
        excerpt = max(0, min(room[0], words[0].start - _LEAST_MARGIN)), max(room[1], words[-1].end + _LEAST_MARGIN)
        hints = _hinted(listed, words), _hinted(names[id(story)], words)
        candidate = Candidate((first, stop), words, room, excerpt, *hints)
        # A revision is placed by time, so it would take with it a neighbour's word that has no time of its own.
        is_apart = [bisect_left(transcript.starts, at) for at in candidate.reach] == [first, stop]
        if is_apart and excerpt[1] - excerpt[0] <= min(left, LONGEST_WINDOW) and not words[0].flags & UNTIMED:
            left -= excerpt[1] - excerpt[0]
            chosen.append(candidate)
    return sorted(chosen, key=lambda candidate: candidate.span)


def _sure_names(story: Story) -> list[str]:
    """The most frequent first."""
    transcript, counts = story.transcript, Counter[str]()
    for first, stop in story.spans:
        words = (transcript[i] for i in range(first + 1, stop))
        for is_name, run in groupby(words, lambda word: word.flags & (CAPITAL | FUNCTION | FACT) == CAPITAL):
            name = list(run)
            if is_name and all(word.confidence > SURE for word in name) and any(map(is_uncommon, name)):
                counts[" ".join(bare(word.text).removesuffix("'s") for word in name)] += 1
    return [name for name, _ in counts.most_common()]


def _hinted(names: Sequence[str], words: list[Word]) -> list[str]:
    """Those that are most like some doubtful words."""
    runs = [words[i : i + n] for i in range(len(words)) for n in (1, 2, 3)]
    runs = [run for run in runs if any(word.confidence < SURE for word in run)]
    scores = {name: max((likeness(name, run) for run in runs), default=0) for name in names}
    return sorted((name for name in scores if scores[name] >= _HINTED), key=lambda name: -scores[name])[:_MOST_NAMES]
