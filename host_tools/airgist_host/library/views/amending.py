"""Carries the owner's changes into a digest. Only the entries that they touch are amended, and the rest stand."""

from collections.abc import Iterator

from airgist.analysis.analyst import Analyst
from airgist.analysis.digest import digest_of, digest_quote, story_id
from airgist.analysis.restoring import Placed, Restorer, span_of, stored_choices
from airgist.analysis.spans import joined
from airgist.analysis.speech import words_in
from airgist.card.digests import DigestEntry, DigestPlace, DigestQuote, places_in
from airgist.core.summary.headline import headline, headline_text
from airgist.core.summary.keywords import keywords
from airgist.core.summary.story import Story, is_programme
from airgist.core.text.sentences import sentences
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import ADVERT, PATTER
from airgist_host.library.changes.teaching import taught_analyst
from airgist_host.library.library import Library
from airgist_host.library.runs.passages import read_span
from airgist_host.library.runs.revisions import changes_to

_FEWEST_NEW_WORDS = 7  # fewer make no story, so the reader is not opened for them


def amended(library: Library, entries: list[DigestEntry], run: str, changed: list[SampleSpan]) -> list[DigestEntry]:
    """Return the entries as they stand after the owner has changed these spans of a run."""

    def is_touched(place: DigestPlace) -> bool:
        return place["run"] == run and any(span.start < place["end"] and place["start"] < span.end for span in changed)

    analyst, standing = taught_analyst(library), []
    for entry in entries:
        if not any(map(is_touched, places_in([entry]))):
            standing.append(entry)
        elif airings := [p for p in entry["heard"] if not is_touched(p) or _Airing(library, p, analyst).story]:
            entry, had_quotes = entry.copy(), bool(entry["summary"])
            entry["heard"] = airings
            for part in ("summary", "later"):
                quotes = (_requoted(library, quote) if is_touched(quote) else quote for quote in entry[part])
                entry[part] = [quote for quote in quotes if quote]
            _refresh(entry, [_Airing(library, place, analyst) for place in airings], had_quotes)
            standing.append(entry)
    listed = [_span(place) for place in places_in(entries) if place["run"] == run]
    for span in _outside(changed, listed):
        standing += _new_entries(library, run, span, analyst)
    return sorted(standing, key=lambda entry: not entry["summary"])


class _Airing:
    """Holds an airing's words as they now stand. Its `story` is None if they are all adverts and patter."""

    def __init__(self, library: Library, place: DigestPlace, analyst: Analyst) -> None:
        self.run, self.span = place["run"], _span(place)
        self._text = read_span(library, self.run, *self.span)
        self._restorer = Restorer(self._text, analyst)
        words = self._restorer.words
        spans = [span for span in sentences(words) if is_programme(words, span)]
        self.story = Story(words, spans) if spans else None

    def holds(self, phrase: str) -> bool:
        if not self.story:
            return False
        return phrase.casefold() in " ".join(self.story.transcript.quote(*span) for span in self.story.spans).casefold()

    def stored(self) -> Placed | None:
        """Return the story that the box wrote of just this span, with its words as they now stand."""
        if self.span not in map(span_of, self._text.stories):
            return None
        return next(iter(self._restorer.stories(lambda span: span == self.span)), None)


def _refresh(entry: DigestEntry, airings: list[_Airing], had_quotes: bool) -> None:
    """Replace whatever of an entry's headline, key words and first quote the changes have taken away."""
    lead = next((airing for airing in airings if story_id(airing.run, airing.span.start) == entry["id"]), airings[0])
    if not lead.story:
        return
    stored, words = lead.stored(), lead.story.transcript
    quoted = " ".join(quote["text"] for quote in entry["summary"] + entry["later"]).casefold()
    kept = [each for each in entry["keywords"] if each.casefold() in quoted or any(a.holds(each) for a in airings)]
    if kept != entry["keywords"]:
        was_headline, n_wanted = entry["headline"] == ", ".join(entry["keywords"]), len(entry["keywords"])
        entry["keywords"] = list(dict.fromkeys(kept + keywords([lead.story], n_wanted)))[:n_wanted]
        if was_headline:
            entry["headline"] = ", ".join(entry["keywords"])
    if entry["headline"] != ", ".join(entry["keywords"]) and not any(each.holds(entry["headline"]) for each in airings):
        entry["id"] = story_id(lead.run, lead.span.start)
        title = stored.summary.headline if stored else None
        if not (title and title.first < title.stop and is_programme(words, title)):
            title = headline(lead.story)
        entry["headline"] = headline_text(words, title)
    if had_quotes and not entry["summary"]:
        if stored and stored.summary.quotes:
            entry["summary"] = [digest_quote(lead.run, words, stored.summary.quotes[0])]
            entry["later"] = [quote for quote in entry["later"] if _span(quote) != _span(entry["summary"][0])]
        else:
            entry["summary"], entry["later"] = entry["later"], []


def _requoted(library: Library, quote: DigestQuote) -> DigestQuote | None:
    """Return a quote with its words as they now stand, or None if it has none left or any is an advert's."""
    words = read_span(library, quote["run"], *_span(quote)).transcript
    span = words_in(words, _span(quote))
    if not words.quote(*span) or any(flags & ADVERT for flags in words.flags):
        return None
    return digest_quote(quote["run"], words, span)


def _new_entries(library: Library, run: str, span: SampleSpan, analyst: Analyst) -> list[DigestEntry]:
    """Return entries for talk that had none, such as what the owner says is no advert."""
    text = read_span(library, run, *span)
    restorer = Restorer(text, analyst, changes_to(library, run, *span))
    if sum(1 for flags in restorer.words.flags if not flags & (ADVERT | PATTER)) < _FEWEST_NEW_WORDS:
        return []
    return digest_of(restorer.stories(lambda _: True), stored_choices([text]))


def _outside(spans: list[SampleSpan], others: list[SampleSpan]) -> Iterator[SampleSpan]:
    """Yield the parts of some spans that lie in none of the others."""
    for start, end in joined(spans):
        for other in joined(others):
            if other.start < end and start < other.end:
                if start < other.start:
                    yield SampleSpan(start, other.start)
                start = other.end
        if start < end:
            yield SampleSpan(start, end)


def _span(place: DigestPlace) -> SampleSpan:
    return SampleSpan(place["start"], place["end"])
