"""An entry of the digest: one story of the day, with its airings, its headline and what it might quote."""

from math import ceil, log

from airgist.core.summary.headline import headline
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.acoustic import ngrams
from airgist.core.summary.methods.gist import leaning
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import best_first
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from airgist.core.summary.summarise import Rank

    Pieces = list[tuple[int, Story]]  # each with the index of the day's story that it is, or is part of
    SummaryOf = Callable[[int], list[WordSpan]]  # the quotes of one of the day's stories, best first

_N_KEYWORDS = 4
_MOST_QUOTES, _MOST_LATER = 3, 2  # for each entry, at one passage a minute
_NEW_SHARE = 0.6  # of a sentence's terms, absent from earlier airings, that makes it news
_MOST_LEANING = 2
_FURTHER_STANDING = 0.7  # a digest has room only for the surest quotes, after an entry's first
_MOST_AIRINGS_READ = 12  # of one story, spread over the day; more would add time and little else
_TEASER_WORDS = 25  # a shorter airing only says that the story is coming
_APART_WORDS, _APART = 150, to_samples(120)  # pieces closer than this are parts of one airing
_AIRINGS_POWER, _BRIEF_WORDS = 0.7, 20  # prominence grows with the airings, and slowly with their length past this


class Quote:
    def __init__(self, story: int, span: WordSpan) -> None:
        self.story = story  # an index into the day's stories
        self.span = span


class Entry:
    """An entry with no quotes is one of the rest, listed in a line."""

    def __init__(self, airings: list[Quote], number: int, story: Story, prominence: float) -> None:
        """`story` gives the entry its headline, and is all or part of the day's story with this number."""
        self.airings = airings  # each spans a whole airing, and names the story in which that starts
        self.lead, self._story = number, story
        self.keywords = keywords([story], _N_KEYWORDS)
        self.kind = story.kind
        self.prominence = prominence
        self.summary: list[Quote] = []
        self.later: list[Quote] = []  # what was new after the first airing

    @property
    def headline(self) -> Quote:
        """The headline is found only when asked for, since that is slow and a story may have one already."""
        return Quote(self.lead, headline(self._story))


class Offer:
    """A passage that an entry might quote."""

    def __init__(self, number: int, piece: Story, span: WordSpan, earlier_terms: set[str]) -> None:
        self.quote = Quote(number, span)
        self.transcript = piece.transcript
        self.n_words = span.stop - span.first
        self.terms = set(piece.bag(span))
        self.standing = piece.standing_of(span)
        self.is_later = bool(earlier_terms) and len(self.terms - earlier_terms) > _NEW_SHARE * len(self.terms)


def read_entry(stories: "Pieces", summary_of: "SummaryOf", length: Length) -> tuple[Entry, list[Offer]]:
    """Return the entry for whole stories that the reader has read, and what it offers of their quotes, best first."""
    sample = [stories[k] for k in _spread(len(stories))]
    quotes = [summary_of(number) for number, _ in sample]
    lead = _lead([story for _, story in sample], quotes)
    number, story = sample[lead]
    offers = [Offer(number, story, span, set()) for span in quotes[lead]]
    earlier_terms, later = set(story.counts), []
    for k in range(lead + 1, len(sample)):
        for place, span in enumerate(quotes[k]):
            later.append((place, k, Offer(sample[k][0], sample[k][1], span, earlier_terms)))
        earlier_terms.update(sample[k][1].counts)
    offers += [offer for _, _, offer in sorted(later, key=lambda each: each[:2]) if offer.is_later]
    return _entry(_airings(stories), number, story), _wanted(offers, length, story.n_words)


def _lead(airings: list[Story], quotes: list[list[WordSpan]]) -> int:
    """Return the first airing that is more than a teaser, and whose best quote is on the subject of the others."""

    def fitness(k: int) -> tuple[bool, bool, int, int]:
        terms = airings[k].terms(quotes[k][0]) if quotes[k] else []
        is_shared = any(term in other.counts for other in airings if other is not airings[k] for term in terms)
        return bool(quotes[k]), is_shared, min(airings[k].n_words, _TEASER_WORDS), -k

    return max(range(len(airings)), key=fitness)


def latest_entry(reports: "Pieces", summary_of: "SummaryOf") -> tuple[Entry, list[Offer]]:
    """Return the entry for the day's traffic or weather reports, and the one line that it offers of the latest."""
    number, story = max(reports, key=lambda report: (min(report[1].n_words, _TEASER_WORDS // 2), report[0]))
    entry = Entry([Quote(i, each.span) for i, each in reports], number, story, 0.0)
    return entry, [Offer(number, story, span, set()) for span in summary_of(number)[:1]]


def counted_entry(pieces: "Pieces", settings: Settings, rank: "Rank", length: Length) -> tuple[Entry, list[Offer]]:
    """Return the entry for pieces of stories, and what it offers of all their passages, best first."""
    airings = _airings(pieces)
    sample = [airings[k] for k in _spread(len(airings))]
    whole = _together(sample)
    offers: list[Offer] = []
    scores = [] if length.ngram else rank([whole], settings, length)[0]
    earlier_terms: set[str] = set()
    for airing in sample:
        for number, piece in airing:
            spans = piece.spans
            if length.ngram:
                spans, means = ngrams(piece, length.ngram, settings)
                scores += means
            offers += [Offer(number, piece, span, earlier_terms) for span in spans]
        earlier_terms.update(term for _, piece in airing for term in piece.counts)
    ranked = [offers[k] for k in best_first(scores) if length.min_score is None or scores[k] >= length.min_score]
    entry = _entry(airings, *max(airings[0], key=lambda each: each[1].n_words))
    entry.keywords = keywords([whole], _N_KEYWORDS)
    return entry, _wanted(ranked, length, _mean_words(airings))


def _entry(airings: "list[Pieces]", number: int, story: Story) -> Entry:
    places = [Quote(airing[0][0], WordSpan(airing[0][1].span.first, airing[-1][1].span.stop)) for airing in airings]
    return Entry(places, number, story, _prominence(airings))


def _spread(n_airings: int) -> list[int]:
    """Return which airings to read: the first, the last, and some evenly between."""
    n_read = min(n_airings, _MOST_AIRINGS_READ)
    return [k * (n_airings - 1) // max(1, n_read - 1) for k in range(n_read)]


def _mean_words(airings: "list[Pieces]") -> float:
    return sum(piece.n_words for airing in airings for _, piece in airing) / len(airings)


def _prominence(airings: "list[Pieces]") -> float:
    return len(airings) ** _AIRINGS_POWER * log(1 + _mean_words(airings) / _BRIEF_WORDS)


def _airings(cluster: "Pieces") -> "list[Pieces]":
    airings = [cluster[:1]]
    for (previous, before), (i, piece) in zip(cluster, cluster[1:]):
        if i - previous <= 1 and _is_same_airing(before, piece):
            airings[-1].append((i, piece))
        else:
            airings.append([(i, piece)])
    return airings


def _is_same_airing(before: Story, piece: Story) -> bool:
    words, last, first = piece.transcript, before.span.stop - 1, piece.span.first
    return (
        before.transcript is words and first - last < _APART_WORDS and words.starts[first] - words.ends[last] < _APART
    )


def _wanted(ranked: list[Offer], length: Length, airing_words: float) -> list[Offer]:
    """Take the best passages that read well and differ. The first is never one that was new later."""
    taken: list[Offer] = []
    said: set[str] = set()
    for offer in ranked:
        if length.ratio is None:
            most = ceil(length.per_minute * (_MOST_LATER if offer.is_later else _MOST_QUOTES))
            has_room = sum(1 for other in taken if other.is_later == offer.is_later) < most
        else:
            has_room = sum(other.n_words for other in taken) < length.ratio * airing_words
        if not taken:
            is_wanted = not offer.is_later
        else:
            is_wanted = has_room and 2 * len(offer.terms & said) < len(offer.terms) and _fits(offer, taken, length)
        if is_wanted:
            taken.append(offer)
            said |= offer.terms
    return taken


def _fits(offer: Offer, taken: list[Offer], length: Length) -> bool:
    """Tell whether a sentence reads well alone, or a run of words is clear of those taken."""
    first, stop = offer.quote.span
    if offer.standing is not None and not length.ngram:
        return offer.standing >= _FURTHER_STANDING or length.ratio is not None
    if not length.ngram:
        return leaning(offer.transcript, first, stop) < _MOST_LEANING
    others = [other.quote.span for other in taken if other.transcript is offer.transcript]
    return all(stop <= other.first or other.stop <= first for other in others)


def _together(airings: "list[Pieces]") -> Story:
    """Copy the airings' sentences into one story."""
    transcript, spans = Transcript(), []
    for piece in (piece for airing in airings for _, piece in airing):
        for first, stop in piece.spans:
            spans.append(WordSpan(len(transcript), len(transcript) + stop - first))
            for i in range(first, stop):
                transcript.append(piece.transcript[i])
    return Story(transcript, spans)
