"""Gives the stories of a run as the box wrote them. Only what has changed, or has no story yet, is worked out."""

from array import array
from base64 import b64decode
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.labels import KIND_FLAGS, Mark, flag, flag_marks, flagged_spans
from airgist.analysis.ranking.ranker import METHODS
from airgist.analysis.speech import Speech, samples_of, words_in
from airgist.analysis.summaries import Summary, analyse, choose_quotes, spare_quotes, summaries_of
from airgist.card.records import StoryRecord
from airgist.card.steps import TICK_SAMPLES
from airgist.card.words_log import RunText
from airgist.core.summary.headline import headline
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story, is_programme
from airgist.core.text.sentences import sentences
from airgist.core.text.spans import SampleSpan, WordSpan
from airgist.core.text.words import ADVERT, JUDGED, PATTER, Finding

_SOUNDED_WORDS = 500  # a long stretch with no stories may be wanted only in its middle
_ONE_QUOTE = Length(ratio=0.01)  # a ratio is filled even with what the reader would not quote


class Changes(NamedTuple):
    """What the owner has done to a run. Its text already has their words and their adverts."""

    marks: Sequence[Mark] = ()
    edited: Sequence[SampleSpan] = ()

    def touch(self, span: SampleSpan) -> bool:
        changed = (*self.edited, *(mark.span for mark in self.marks))
        return any(other.start < span.end and span.start < other.end for other in changed)


class Placed(NamedTuple):
    """A summarised story, and where it is."""

    source: str  # a run, or a file
    span: SampleSpan
    summary: Summary
    spares: list[WordSpan]  # see `spare_quotes`
    station: str = ""  # where it is known. Only a digest needs it


class Restorer:
    def __init__(self, text: RunText, analyst: Analyst, changes: Changes | None = None) -> None:
        self.found_adverts: list[SampleSpan] = []  # in words that the box had not yet labelled
        self.choices = stored_choices([text])
        self._text, self._analyst, self._changes = text, analyst, changes or Changes()
        self.words = words = copy(text.transcript)
        words.flags, words.findings = copy(words.flags), {}
        for record in text.labels:
            flag(words, words_in(words, SampleSpan(record["start"], record["end"])), JUDGED)
            for start, end in record["patter"]:
                flag(words, words_in(words, SampleSpan(start, end)), PATTER)
        flag_marks(words, self._changes.marks)
        self._sentences = sentences(words)

    def stories(self, is_wanted: Callable[[SampleSpan], bool]) -> list[Placed]:
        """Return the stories whose spans are wanted, in order of time."""
        records = (record for record in self._text.stories if is_wanted(span_of(record)))
        placed = [story for record in records if (story := self._stored(record))]
        for span in self._untold():
            if any(is_wanted(samples_of(self.words, WordSpan(i, span.stop))) for i in range(*span, _SOUNDED_WORDS)):
                placed += [story for story in self._worked_out(span) if is_wanted(story.span)]
        return sorted(placed, key=lambda story: story.span)

    def stories_of_day(self, on_day: Callable[[str, int], bool]) -> list[Placed]:
        """Return the stories that start on a day. `on_day` takes a run and a position."""
        run = self._text.run
        touching = self.stories(lambda span: on_day(run, span.start) or on_day(run, span.end - 1))
        return [placed for placed in touching if on_day(run, placed.span.start)]

    def story_in(self, span: SampleSpan) -> Story | None:
        """Read a span afresh, as one story."""
        return self._analyst.read_as_one(self._speech(words_in(self.words, span)))

    def summarise_again(self, span: SampleSpan, choices: Choices | None = None) -> Placed | None:
        if not (story := self.story_in(span)):
            return None
        quotes = choose_quotes([story], Speech(story.transcript, []), choices or self.choices)
        return Placed(self._text.run, span, summaries_of([story], quotes)[0], [])

    def _stored(self, record: StoryRecord) -> Placed | None:
        span, words = span_of(record), self.words
        if self._changes.touch(span):
            return self.summarise_again(span)
        whole = words_in(words, span)
        first, stop = (bisect_left(self._sentences, (i, i)) for i in whole)
        spans = [sentence for sentence in self._sentences[first:stop] if is_programme(words, sentence)]
        if not spans:
            return None
        flag(words, whole, KIND_FLAGS.get(record.get("kind", "talk"), 0))
        quotes = [self._words_at(record, offset, length) for offset, length, _ in record["summary"]]
        spares, standings = [], record.get("standings", [])
        if "spare" in record:
            offset, length, standing = record["spare"]
            spares, standings = [self._words_at(record, offset, length)], [*standings, standing]
        if "meaning" in record:
            self._restore_findings(record["meaning"], spans, dict(zip(quotes + spares, standings, strict=True)))
        story = Story(words, spans)
        title = self._words_at(record, *record["headline"]) if "headline" in record else headline(story)
        summary = Summary(story, title, record["keywords"], self._quotable(quotes))
        return Placed(self._text.run, span, summary, self._quotable(spares))

    def _quotable(self, quotes: list[WordSpan]) -> list[WordSpan]:
        """Leave out the quotes whose words have been lost, or have since been labelled an advert."""
        return [quote for quote in quotes if quote.first < quote.stop and not self.words.flags[quote.first] & ADVERT]

    def _restore_findings(self, packed_meaning: str, spans: list[WordSpan], standings: dict[WordSpan, int]) -> None:
        """Put back as much of what the reader found as a digest needs."""
        meaning = array("b", b64decode(packed_meaning))
        for first, stop in spans:
            percents = (percent for quote, percent in standings.items() if first < quote.stop <= stop)
            self.words.findings[first] = Finding(
                opens_story=False,
                is_lead=False,
                quote=WordSpan(0, stop - first),
                standing=next(percents, 0) / 100,
                worth=0,
                meaning=meaning,
            )

    def _words_at(self, record: StoryRecord, offset: int, length: int) -> WordSpan:
        start = record["start"] + TICK_SAMPLES * offset
        return words_in(self.words, SampleSpan(start, start + TICK_SAMPLES * length))

    def _untold(self) -> Iterator[WordSpan]:
        """Yield each stretch between stored stories that holds more than adverts and patter."""
        told = [words_in(self.words, span_of(record)) for record in self._text.stories]
        reach = 0
        for first, stop in [*told, WordSpan(len(self.words), len(self.words))]:
            if any(not flags & (ADVERT | PATTER) for flags in self.words.flags[reach:first]):
                yield WordSpan(reach, first)
            reach = max(reach, stop)

    def _worked_out(self, span: WordSpan) -> Iterator[Placed]:
        speech = self._speech(span)
        words, summaries, _ = analyse(speech, self._analyst, self.choices)
        self.found_adverts += flagged_spans(words, ADVERT, len(words))
        for summary in summaries:
            samples = samples_of(words, summary.story.span)
            if not summary.quotes and self._changes.touch(samples):  # the owner has asked to see it
                quotes = choose_quotes([summary.story], speech, replace(self.choices, length=_ONE_QUOTE))
                summary = summary._replace(quotes=quotes[:1])
            yield Placed(self._text.run, samples, summary, spare_quotes(summary, self.choices))

    def _speech(self, span: WordSpan) -> Speech:
        language = self._text.language_at(self.words.starts[span.first] if span.first < span.stop else 0)
        return Speech(self.words, self._text.segments, None, language).part(span)


def span_of(record: StoryRecord) -> SampleSpan:
    return SampleSpan(record["start"], record["end"])


def stored_choices(texts: Sequence[RunText]) -> Choices:
    """Return the method and the length that the box last used."""
    for record in (record for text in reversed(texts) for record in reversed(text.labels)):
        if record["method"] in METHODS:  # a later release may have others
            return Choices(Length(record["per_minute"]), Settings(record["method"]))
    return Choices()
