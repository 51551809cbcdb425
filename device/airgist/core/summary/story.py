"""A story as the ranking methods see it: each sentence a bag of terms."""

from math import exp, log

from airgist.core.text.spans import WordSpan
from airgist.core.text.words import ADVERT, NEWS, PATTER, TRAFFIC, WEATHER, Finding, Transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable

    Subwords = Callable[[str], list[tuple[str, float]]]  # a stem's pieces, each with its background probability


MEANING_LENGTH = 127
KINDS = ("talk", "news", "traffic", "weather")
SERVICES = ("traffic", "weather")  # each report of these replaces the last
_KIND_OF = {NEWS: "news", TRAFFIC: "traffic", WEATHER: "weather"}


class Story:
    """Terms are the stems of content words or, given `subwords`, their pieces."""

    def __init__(self, transcript: Transcript, spans: list[WordSpan], subwords: "Subwords | None" = None) -> None:
        self.transcript = transcript
        self.spans = spans
        self.subwords = subwords
        self.counts: dict[str, int] = {}
        self.background: dict[str, float] = {}  # P(w|B)
        for span in spans:
            for i in transcript.content(*span):
                stem = transcript.stems[i]
                terms = subwords(stem) if subwords else [(stem, exp(transcript.backgrounds[i]))]
                for term, probability in terms:
                    self.counts[term] = self.counts.get(term, 0) + 1
                    self.background[term] = probability
        self.n_terms = sum(self.counts.values())
        self.n_words = sum(stop - first for first, stop in spans)

    @property
    def span(self) -> WordSpan:
        """The span runs from the story's first word to its last, over any advert between."""
        return WordSpan(self.spans[0].first, self.spans[-1].stop)

    @property
    def kind(self) -> str:
        """The kind is the one of `KINDS` that most of its words have."""
        n_words = dict.fromkeys(KINDS, 0)
        for first, stop in self.spans:
            n_words[kind_at(self.transcript, first)] += stop - first
        return max(KINDS, key=lambda kind: n_words[kind])

    @property
    def meaning(self) -> "array[int] | None":
        """The reader gives a story a vector of signed bytes, of length `MEANING_LENGTH`."""
        finding = self.finding(self.spans[0])
        return finding.meaning if finding else None

    def finding(self, span: WordSpan) -> Finding | None:
        """Return what the reader found in one of the sentences, if it has read it."""
        return self.transcript.findings.get(span.first)

    def quote_of(self, span: WordSpan) -> WordSpan:
        """Return what to quote for one of the sentences: the reader's choice if the story holds that, or all of it."""
        finding = self.finding(span)
        if not finding:
            return span
        first, stop = span.first + finding.quote.first, span.first + finding.quote.stop
        return WordSpan(first, stop) if self.spans[0].first <= first and stop <= self.spans[-1].stop else span

    def standing_of(self, quote: WordSpan) -> float | None:
        """Return the best standing among the sentences that a quote draws on, if the reader has read them."""
        findings = [self.finding(span) for span in self.spans if span.first < quote.stop and quote.first < span.stop]
        standings = [finding.standing for finding in findings if finding]
        return max(standings) if standings else None

    def terms(self, span: WordSpan) -> list[str]:
        """Return the terms in order. They are looked up each time, since a microcontroller has no room for them."""
        stems, subwords = self.transcript.stems, self.subwords
        terms = [stems[i] for i in self.transcript.content(*span)]
        return [piece for stem in terms for piece, _ in subwords(stem)] if subwords else terms

    def bag(self, span: WordSpan) -> dict[str, int]:
        bag: dict[str, int] = {}
        for term in self.terms(span):
            bag[term] = bag.get(term, 0) + 1
        return bag

    def vector(self, bag: dict[str, int]) -> dict[str, float]:
        """Return TF-IDF of unit length. A term's rarity in the background stands in for its document frequency."""
        weights = {term: -count * log(self.background[term]) for term, count in bag.items()}
        length = sum(weight * weight for weight in weights.values()) ** 0.5
        return {term: weight / length for term, weight in weights.items()}


def kind_at(transcript: Transcript, i: int) -> str:
    """Return which of `KINDS` a word is in."""
    return _KIND_OF.get(transcript.flags[i] & (NEWS | TRAFFIC | WEATHER), "talk")


def is_programme(transcript: Transcript, span: WordSpan) -> bool:
    """Tell whether a sentence belongs to a story: it is no advert or patter, and holds more than fillers."""
    return not transcript.flags[span.first] & (ADVERT | PATTER) and bool(transcript.quote(*span))


def dot(short: dict[str, float], long: dict[str, float]) -> float:
    return sum([short[term] * long[term] for term in short if term in long], 0.0)
