"""One story, or any span, with its words, key words and a summary made to order."""

from typing import Any

from airgist.analysis.ranking.ranker import Context
from airgist.analysis.stories import find_stories
from airgist.card.words_log import RunText
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text.sentences import sentences
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import ADVERT, UNKNOWN, Transcript
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.library.library import Library
from airgist_host.library.passages import moment, read_span
from airgist_host.library.pins import is_pinned
from airgist_host.library.revisions import standing_again
from airgist_host.library.sound import files_of
from airgist_host.library.spans import joined

_AROUND = to_samples(900)
_MARGIN = to_samples(0.3)


def story_span(library: Library, run: str, at: int) -> tuple[int, int]:
    """Return the span of the story that holds a position, or else the minute from it."""
    words = read_span(library, run, max(0, at - _AROUND), at + _AROUND).transcript
    for story in find_stories(words):
        start, end = words.starts[story.spans[0][0]], words.ends[story.spans[-1][1] - 1]
        if start - _MARGIN <= at < end:
            return max(0, start - _MARGIN), end + _MARGIN
    return max(0, at - _MARGIN), at + to_samples(60)


def span_view(library: Library, run: str, start: int, end: int, length: Length, settings: Settings) -> dict[str, Any]:
    text = read_span(library, run, start, end)
    words = text.transcript
    spans = [span for story in find_stories(words) for span in story.spans]
    stories = [Story(words, spans)] if spans else []
    return {"run": run, "start": start, "end": end, **moment(library, run, start)} | {
        "words": [
            [
                words.texts[i],
                words.starts[i],
                words.ends[i],
                None if sure == UNKNOWN else round(sure, 2),
                bool(words.flags[i] & ADVERT),
            ]
            for i, sure in enumerate(words.confidences)
        ],
        "sentences": sentences(words),
        "keywords": [{"text": phrase, "places": _places(words, phrase)} for phrase in keywords(stories, 10)],
        "summary": sorted(summarise(stories, length, settings, Context().rank)),
        "unclear": _unclear(text, start, end),
        "can_undo": bool(standing_again(library, run, start, end)),
        "has_audio": bool(files_of(library, run, start, end)),
        "pinned": is_pinned(library, run, start, end),
    }


def _unclear(text: RunText, start: int, end: int) -> list[SampleSpan]:
    """Return the stretches of speech within a span that gave no believable words."""
    within = (s for s in text.segments if s.unclear and s.start < end - _MARGIN and start + _MARGIN < s.end)
    return joined(SampleSpan(max(start, segment.start), min(end, segment.end)) for segment in within)


def _places(words: Transcript, phrase: str) -> list[tuple[int, int]]:
    stems = [make_word(text).stem for text in phrase.split()]
    return [(i, i + len(stems)) for i in range(len(words)) if words.stems[i : i + len(stems)] == stems]
