"""Holds the words of the story that is still going on, and writes each story once it has closed."""

from bisect import bisect_left
from collections import deque
from typing import Any

import numpy as np

from airgist.analysis.ranking.ranker import Archive, Context
from airgist.analysis.stories import find_stories
from airgist.audio import Floats
from airgist.box.settings import Settings
from airgist.card.layout import REEL_SAMPLES, Card, Place
from airgist.card.words_log import TICK_SAMPLES, read_text
from airgist.core.summary.boundaries import LOOK_AHEAD_WORDS
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods import settings as ranking
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import summarise
from airgist.core.text import confidence
from airgist.core.text.segments import Segment, flag_adverts, with_adverts
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples
from airgist.pipeline.records import Advert, Chunk, Output

_QUIET = to_samples(300)  # without a word, after which the story is over
_N_KEYWORDS = 4  # the lines of the display
_ARCHIVE_STORIES, _ARCHIVE_REELS = 200, 12
_NEEDS_ARCHIVE = ("rm", "trm", "wrm", "svm")


class StoryWriter:
    def __init__(self, card: Card, done: Place | None) -> None:
        """Takes up the words that were heard after the last story on the card."""
        self.keywords: list[str] = []  # of the latest talk
        self.has_written = True  # since whoever cares last set this to False
        self._card = card
        self._run = done.run if done else ""
        self._words = Transcript()
        self._sound: Floats | None = None
        self._archive: deque[Story] | None = None
        since = done and Place(done.run, max(0, done.position - 2 * REEL_SAMPLES))
        for text in read_text(card.reels(since)) if done else ():
            closed = text.stories[-1]["end"] if text.stories else 0
            words = text.transcript
            self._words = Transcript(words[i] for i in range(bisect_left(words.starts, closed), len(words)))
            self.keywords = text.stories[-1]["keywords"] if text.stories else []

    def add(self, done: Place, records: list[Output], settings: Settings, final: bool) -> None:
        """The records have been written, up to `done`. With `final`, no more words follow these."""
        self._run, words = done.run, self._words
        for record in records:
            if isinstance(record, Chunk):
                # Words taken up from the card have no sound, and the next word's stands in.
                before = np.repeat(record.sound[:1], len(words), axis=0) if self._sound is None else self._sound
                self._sound = np.vstack([before, record.sound])
                for word in record.words:
                    words.append(word)
        if not len(words):
            return
        adverts = [(r.start, r.end) for r in records if isinstance(r, Advert) and not r.inputs_ago]
        flag_adverts(words, with_adverts([Segment(0, done.position + 1, "")], adverts))
        stories = find_stories(words, self._sound)
        self.keywords = keywords(stories[-1:], _N_KEYWORDS) or self.keywords
        final = final or done.position - words.ends[-1] > _QUIET
        closed = [
            s for s in stories[: None if final else -1] if final or s.spans[-1][1] + LOOK_AHEAD_WORDS <= len(words)
        ]
        for story in closed:
            self._write(done, story, settings)
        if stop := len(words) if final else closed[-1].spans[-1][1] if closed else 0:
            self._words = Transcript(words[i] for i in range(stop, len(words)))
            self._sound = None if self._sound is None else self._sound[stop:]

    def _write(self, done: Place, story: Story, settings: Settings) -> None:
        context = Context(self._archive_for(settings, story), self._sound)
        record = story_record(story, settings, context, story.transcript.starts[story.spans[0][0]])
        self._card.append(self._card.reel_at(Place(done.run, done.position - 1)).words_log, record)
        self.has_written = True

    def _archive_for(self, settings: Settings, story: Story) -> Archive:
        if settings.method not in _NEEDS_ARCHIVE:
            return Archive([])
        if self._archive is None:
            earlier = (
                s for text in read_text(self._card.reels()[-_ARCHIVE_REELS:]) for s in find_stories(text.transcript)
            )
            own = story.transcript.starts[story.spans[0][0]]
            self._archive = deque((s for s in earlier if s.transcript.starts[s.spans[0][0]] != own), _ARCHIVE_STORIES)
        self._archive.append(story)
        return Archive(list(self._archive))


def story_record(story: Story, settings: Settings, context: Context, origin: int) -> dict[str, Any]:
    words, summary = story.transcript, []
    length, method = ranking.Length(settings.per_minute), ranking.Settings(settings.method)
    for first, stop in summarise([story], length, method, context.rank):
        steps = words.starts[first] - origin, words.ends[stop - 1] - words.starts[first]
        sure = confidence.of_passage(words, first, stop)
        summary.append([*(step // TICK_SAMPLES for step in steps), sure and round(100 * sure)])
    record = {"type": "story", "start": origin, "end": words.ends[story.spans[-1][1] - 1]}
    return record | {"keywords": keywords([story], _N_KEYWORDS), "summary": summary}
