"""Chooses the sentences for a second pass, and the names that it should expect in each."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from airgist.analysis.second_pass.reconciling import SURE, likeness
from airgist.audio.windows import LONGEST_WINDOW
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text.spans import SampleSpan, WordSpan
from airgist.core.text.words import CAPITAL, FACT, FUNCTION, UNTIMED, Transcript, Word, bare
from airgist.core.units import to_samples
from airgist.lexicon.watch import find_hits, is_uncommon

if TYPE_CHECKING:
    from airgist.core.summary.summarise import Rank

_MORE = 2  # times the summary's length that is offered
_MARGIN, _LEAST_MARGIN = to_samples(0.4), to_samples(0.1)  # of audio on each side of a sentence
_HINTED = 0.45  # the least likeness to some doubtful words at which a name is suggested
_MOST_NAMES = 3


class Candidate(NamedTuple):
    span: WordSpan
    words: list[Word]
    room: SampleSpan  # between its neighbours, as far as that is its own
    excerpt: SampleSpan  # what is recognised again
    listed: list[str]  # by the user, and like something in it
    names: list[str]  # that the first pass was sure of elsewhere in its story, and that are like something in it

    @property
    def reach(self) -> SampleSpan:
        """All its words start within this span."""
        return SampleSpan(self.words[0].start, max(self.words[-1].end, self.words[-1].start + 1))


def candidates(
    stories: list[Story], length: Length, settings: Settings, rank: "Rank", listed: Sequence[str], share: float
) -> list[Candidate]:
    """Choose sentences up to `share` of the talk: those with a listed phrase, then the best. Return them in order."""
    if not stories:
        return []
    transcript = stories[0].transcript
    n_talk_samples = sum(transcript.ends[s.span.stop - 1] - transcript.starts[s.span.first] for s in stories)
    n_left = max(LONGEST_WINDOW, share * n_talk_samples)
    sure_names, chosen = cache(_sure_names), []
    for span, story in _wanted_sentences(stories, length, settings, rank, listed):
        candidate = _candidate(transcript, span)
        n_samples = candidate.excerpt.end - candidate.excerpt.start
        # A revision is placed by time, so it would take with it a neighbour's word that has no time of its own.
        is_apart = tuple(bisect_left(transcript.starts, at) for at in candidate.reach) == span
        if is_apart and n_samples <= min(n_left, LONGEST_WINDOW) and not transcript.flags[span.first] & UNTIMED:
            n_left -= n_samples
            names = _hinted(sure_names(story), candidate.words)
            chosen.append(candidate._replace(listed=_hinted(listed, candidate.words), names=names))
    return sorted(chosen, key=lambda candidate: candidate.span)


def _wanted_sentences(
    stories: list[Story], length: Length, settings: Settings, rank: "Rank", listed: Sequence[str]
) -> list[tuple[WordSpan, Story]]:
    """Return the sentences that hold a listed phrase, then the summary's, then those of a longer summary."""
    transcript, sentences = stories[0].transcript, [(span, story) for story in stories for span in story.spans]
    firsts = [span.first for span, _ in sentences]
    hits = find_hits(list(listed), [transcript[i] for i in range(len(transcript))]) if listed else []
    wider = Length(_MORE * length.per_minute, length.ratio and _MORE * length.ratio, length.ngram)
    wanted = [WordSpan(hit.first, hit.stop) for hit in hits]
    wanted += summarise(stories, length, settings, rank) + summarise(stories, wider, settings, rank)
    holding = (range(max(0, bisect_right(firsts, first) - 1), bisect_right(firsts, stop - 1)) for first, stop in wanted)
    return [sentences[k] for k in dict.fromkeys(k for some in holding for k in some)]


def _candidate(transcript: Transcript, span: WordSpan) -> Candidate:
    words = [transcript[i] for i in range(*span)]
    start, end = words[0].start, words[-1].end
    before = transcript.pause_before(span.first) // 2 if span.first else start
    after = transcript.pause_before(span.stop) // 2 if span.stop < len(transcript) else 0
    room = SampleSpan(start - min(before, _MARGIN), end + min(after, _MARGIN))
    excerpt = SampleSpan(max(0, min(room.start, start - _LEAST_MARGIN)), max(room.end, end + _LEAST_MARGIN))
    return Candidate(span, words, room, excerpt, [], [])


def _sure_names(story: Story) -> list[str]:
    """Return the names that the first pass was sure of, the most frequent first."""
    transcript, counts = story.transcript, Counter[str]()
    for first, stop in story.spans:
        words = (transcript[i] for i in range(first + 1, stop))
        for is_name, run in groupby(words, lambda word: word.flags & (CAPITAL | FUNCTION | FACT) == CAPITAL):
            name = list(run)
            if is_name and all(word.confidence > SURE for word in name) and any(map(is_uncommon, name)):
                counts[" ".join(bare(word.text).removesuffix("'s") for word in name)] += 1
    return [name for name, _ in counts.most_common()]


def _hinted(names: Sequence[str], words: list[Word]) -> list[str]:
    """Return the names that are most like some doubtful words."""
    runs = [words[i : i + n] for i in range(len(words)) for n in (1, 2, 3)]
    runs = [run for run in runs if any(word.confidence < SURE for word in run)]
    scores = {name: max((likeness(name, run) for run in runs), default=0) for name in names}
    return sorted((name for name in scores if scores[name] >= _HINTED), key=lambda name: -scores[name])[:_MOST_NAMES]
