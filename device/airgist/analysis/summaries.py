"""Summarises stories: a headline, key words and quotes for each."""

from collections.abc import Iterable
from typing import NamedTuple

from airgist.analysis.analyst import Analyst
from airgist.analysis.blocks import BlockCutter
from airgist.analysis.choices import Choices
from airgist.analysis.ranking.ranker import NEEDS_ARCHIVE
from airgist.analysis.speech import Speech
from airgist.core.summary.headline import headline
from airgist.core.summary.keywords import keywords
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript

STORY_KEYWORDS = 6
_LEAST_PER_MINUTE_BY_BLOCK = 0.25  # with less, a block's one quote would be more than its share


class Summary(NamedTuple):
    story: Story
    headline: WordSpan
    keywords: list[str]  # best first
    quotes: list[WordSpan]  # best first


class Analysis(NamedTuple):
    transcript: Transcript  # labelled
    summaries: list[Summary]
    ranked: list[WordSpan]  # all the quotes, best first


def analyse(speech: Speech, analyst: Analyst, choices: Choices) -> Analysis:
    """Return the stories of a whole recording, with their summaries."""
    transcript, stories = Transcript(), list[Story]()
    places: list[tuple[float, WordSpan]] = []  # each quote, with its place among those of its block
    by_block = _is_chosen_by_block(choices)
    for block in BlockCutter().cut(speech, analyst, is_final=True):
        offset = len(transcript)
        for i in range(block.n_words):
            transcript.append(block.speech.transcript[i])
        stories += [Story(transcript, _moved(story.spans, offset)) for story in block.stories]
        if by_block:
            quotes = _moved(choose_quotes(block.stories, block.speech, choices), offset)
            places += [((k + 0.5) / len(quotes), quote) for k, quote in enumerate(quotes)]
    ranked = [quote for _, quote in sorted(places)] if by_block else choose_quotes(stories, speech, choices)
    return Analysis(transcript, summaries_of(stories, ranked), ranked)


def choose_quotes(stories: list[Story], speech: Speech, choices: Choices) -> list[WordSpan]:
    """Return the quotes of stories that were found in this speech, best first."""
    return summarise(stories, choices.length, choices.settings, choices.ranker(speech.sound))


def spare_quotes(summary: Summary, choices: Choices) -> list[WordSpan]:
    """Return the one quote that a digest may take from a story which its neighbours have left with none."""
    if summary.quotes or not summary.story.meaning:  # by counting, a digest chooses among all the sentences
        return []
    return summarise([summary.story], choices.length, choices.settings, choices.ranker())[:1]


def summaries_of(stories: list[Story], ranked: list[WordSpan]) -> list[Summary]:
    """Give each story its headline, its key words and those of the ranked quotes that lie in it."""
    pending = sorted(((quote, rank) for rank, quote in enumerate(ranked)), reverse=True)
    summaries = []
    for story in stories:
        own = []
        while pending and pending[-1][0].first < story.span.stop:
            own.append(pending.pop())
        quotes = [quote for quote, _ in sorted(own, key=lambda each: each[1])]
        summaries.append(Summary(story, headline(story), keywords([story], STORY_KEYWORDS), quotes))
    return summaries


def _is_chosen_by_block(choices: Choices) -> bool:
    """Tell whether quotes can be chosen as a box must choose them, without seeing the whole input."""
    length = choices.length
    is_quota = length.ratio is None and length.per_minute >= _LEAST_PER_MINUTE_BY_BLOCK
    return is_quota and choices.settings.method not in NEEDS_ARCHIVE


def _moved(spans: Iterable[WordSpan], offset: int) -> list[WordSpan]:
    return [WordSpan(first + offset, stop + offset) for first, stop in spans]
