"""A story as the ranking methods see it: each sentence a bag of terms."""

from math import exp, log

from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Subwords = Callable[[str], list[tuple[str, float]]]  # a stem's pieces, each with its background probability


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
                for term, probability in subwords(stem) if subwords else [(stem, exp(transcript.backgrounds[i]))]:
                    self.counts[term] = self.counts.get(term, 0) + 1
                    self.background[term] = probability
        self.n_terms = sum(self.counts.values())
        self.n_words = sum(stop - first for first, stop in spans)

    @property
    def span(self) -> WordSpan:
        """The span runs from the story's first word to its last, over any advert between."""
        return WordSpan(self.spans[0][0], self.spans[-1][1])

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


def dot(short: dict[str, float], long: dict[str, float]) -> float:
    return sum([short[term] * long[term] for term in short if term in long], 0.0)
