"""Makes the digest of some summarised stories, in the one shape that the card, the page and `summarize` all use."""

from collections.abc import Callable, Iterable

from airgist.analysis.choices import Choices
from airgist.analysis.restoring import Placed
from airgist.analysis.speech import samples_of
from airgist.card.digests import DigestEntry, DigestPlace, DigestQuote
from airgist.card.words_log import GAP, RunText
from airgist.core.summary.digest import digest
from airgist.core.summary.entry import Entry, Quote
from airgist.core.text import confidence
from airgist.core.units import to_seconds

READING_MINUTES = 5
_N_KEYWORDS = 4


def digest_of(stories: list[Placed], choices: Choices, minutes: float = READING_MINUTES) -> list[DigestEntry]:
    """Return the entries, the most prominent first, for stories that are in order of time."""
    summaries = [placed.summary for placed in stories]
    entries = digest(
        [summary.story for summary in summaries],
        minutes,
        choices.settings,
        choices.ranker(),
        choices.length,
        [summary.quotes for summary in summaries],
    )
    return [_entry(entry, stories, min(choices.n_keywords, _N_KEYWORDS)) for entry in entries]


def story_id(run: str, start: int) -> str:
    return f"{run}-{start}"


def seconds_covered(texts: Iterable[RunText], on_day: Callable[[str, int], bool]) -> tuple[float, float]:
    """Return how much of a day was recorded and recognised, and how much of it was gaps."""
    segments = [segment for text in texts for segment in text.segments if on_day(text.run, segment.start)]
    n_lost = sum(segment.end - segment.start for segment in segments if segment.kind == GAP)
    return to_seconds(sum(segment.end - segment.start for segment in segments) - n_lost), to_seconds(n_lost)


def _entry(entry: Entry, stories: list[Placed], n_keywords: int) -> DigestEntry:
    def place(some: Quote) -> DigestPlace:
        start, end = samples_of(stories[some.story].summary.story.transcript, some.span)
        return DigestPlace(run=stories[some.story].source, start=start, end=end)

    def quote(some: Quote) -> DigestQuote:
        words = stories[some.story].summary.story.transcript
        sure = confidence.of_passage(words, *some.span)
        return DigestQuote(
            **place(some),
            text=words.quote(*some.span),
            confidence=None if sure is None else round(sure, 2),
            doubtful=confidence.doubtful_words(words, some.span),
        )

    lead = stories[entry.headline.story]
    # With the reader an entry is of whole stories. By counting it may be of a part of one, with a headline of its own.
    title = lead.summary.headline if lead.summary.story.meaning else entry.headline.span
    return DigestEntry(
        id=story_id(lead.source, lead.span.start),
        headline=lead.summary.story.transcript.phrase(*title),
        kind=entry.kind,
        keywords=entry.keywords[:n_keywords],
        heard=list(map(place, entry.airings)),
        summary=list(map(quote, entry.summary)),
        later=list(map(quote, entry.later)),
    )
