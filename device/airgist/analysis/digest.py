"""Makes the digest of some summarised stories, in the one shape that the card, the page and `summarize` all use."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from airgist.analysis.choices import Choices
from airgist.analysis.loops.entry import find_loops
from airgist.analysis.restoring import Placed
from airgist.analysis.speech import samples_of
from airgist.card.digests import DigestEntry, DigestPlace, DigestQuote
from airgist.card.layout import REEL_SAMPLES
from airgist.card.steps import TICK_SAMPLES
from airgist.card.words_log import GAP, RunText
from airgist.core.summary.digest import READING_WORDS_PER_MINUTE, digest
from airgist.core.summary.entry import Entry, Quote
from airgist.core.summary.headline import headline_text
from airgist.core.text import confidence
from airgist.core.text.spans import SampleSpan, WordSpan
from airgist.core.text.speakers import shown
from airgist.core.text.words import Transcript
from airgist.core.units import to_seconds

READING_MINUTES = 5
_N_KEYWORDS = 4


def digest_of(stories: list[Placed], choices: Choices, minutes: float = READING_MINUTES) -> list[DigestEntry]:
    """Return the entries, the most prominent first, for stories that are in order of time."""
    loops = find_loops(stories)
    looped = [_entry(loop.entry, stories, min(choices.n_keywords, _N_KEYWORDS)) for loop in loops]
    n_words = sum(len(quote["text"].split()) for entry in looped for quote in entry["summary"] + entry["later"])
    in_loops = {number for loop in loops for number in loop.numbers}
    others = [placed for number, placed in enumerate(stories) if number not in in_loops]
    entries = _entries(others, choices, max(0, minutes - n_words / READING_WORDS_PER_MINUTE))
    return sorted(entries + looped, key=lambda entry: not entry["summary"])


def _entries(stories: list[Placed], choices: Choices, minutes: float) -> list[DigestEntry]:
    entries = digest(
        [placed.summary.story for placed in stories],
        minutes,
        choices.settings,
        choices.ranker(),
        choices.length,
        [placed.summary.quotes or placed.spares for placed in stories],
    )
    return [_entry(entry, stories, min(choices.n_keywords, _N_KEYWORDS)) for entry in entries]


def story_id(run: str, start: int) -> str:
    return f"{run}-{start}"


def seconds_covered(texts: Iterable[RunText], on_day: Callable[[str, int], bool]) -> tuple[float, float]:
    """Return how much of a day was recorded and recognised, and how much of it was gaps."""
    n_recorded = n_lost = 0
    for text in texts:
        for segment in text.segments:
            n_samples = samples_on_day(text.run, SampleSpan(segment.start, segment.end), on_day)
            if segment.kind == GAP:
                n_lost += n_samples
            else:
                n_recorded += n_samples
    return to_seconds(n_recorded), to_seconds(n_lost)


def samples_on_day(run: str, span: SampleSpan, on_day: Callable[[str, int], bool]) -> int:
    """Count the samples of a span that are on a day. It may run over both midnights."""
    n_samples = 0
    for start in range(*span, REEL_SAMPLES):
        hour = range(start, min(span.end, start + REEL_SAMPLES))
        opens, closes = on_day(run, hour[0]), on_day(run, hour[-1])
        if opens and closes:
            n_samples += len(hour)
        elif opens:
            n_samples += bisect_left(hour, True, key=lambda position: not on_day(run, position))
        elif closes:
            n_samples += len(hour) - bisect_left(hour, True, key=lambda position: on_day(run, position))
    return n_samples


def digest_quote(run: str, words: Transcript, span: WordSpan) -> DigestQuote:
    (start, end), sure = samples_of(words, span), confidence.of_passage(words, *span)
    return DigestQuote(
        run=run,
        start=start,
        end=end,
        text=words.quote(*span),
        confidence=None if sure is None else round(sure, 2),
        doubtful=confidence.doubtful_words(words, span),
        speaker=shown(words, span.first),
    )


def name_speakers(entries: list[DigestEntry], texts: Iterable[RunText]) -> None:
    """Give the quotes their speakers as these texts now have them, since a box knows no names."""
    by_run = {text.run: text for text in texts}
    for quote in (quote for entry in entries for quote in entry["summary"] + entry["later"]):
        if text := by_run.get(quote["run"]):
            words = text.words_between(quote["start"] - TICK_SAMPLES // 2, quote["end"] - TICK_SAMPLES // 2)
            quote["speaker"] = shown(words, 0) if len(words) else ""


def _entry(entry: Entry, stories: list[Placed], n_keywords: int) -> DigestEntry:
    def place(some: Quote) -> DigestPlace:
        start, end = samples_of(stories[some.story].summary.story.transcript, some.span)
        return DigestPlace(run=stories[some.story].source, start=start, end=end)

    def quote(some: Quote) -> DigestQuote:
        return digest_quote(stories[some.story].source, stories[some.story].summary.story.transcript, some.span)

    lead = stories[entry.lead]
    # With the reader an entry is of whole stories. By counting it may be of a part of one, with a headline of its own.
    title = lead.summary.headline if lead.summary.story.meaning else entry.headline.span
    return DigestEntry(
        id=story_id(lead.source, lead.span.start),
        headline=headline_text(lead.summary.story.transcript, title),
        kind=entry.kind,
        keywords=entry.keywords[:n_keywords],
        heard=list(map(place, entry.airings)),
        summary=list(map(quote, entry.summary)),
        later=list(map(quote, entry.later)),
    )
