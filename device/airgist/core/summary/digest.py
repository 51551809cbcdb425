"""The digest of a day: each story once, the most prominent first, within a reading time."""

from math import ceil, log

from airgist.core.summary.clustering import clusters
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.acoustic import ngrams
from airgist.core.summary.methods.gist import gist, leaning
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import best_first
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from airgist.core.summary.summarise import Rank

    Airing = list[tuple[int, Story]]  # its pieces, each with the index of the story that it is part of

READING_WORDS_PER_MINUTE = 220
_HEADLINE_KEYWORDS = 4
_HEADING_WORDS = 8  # what a headline and its times cost a reader
_MOST_QUOTES, _MOST_LATER = 3, 2  # for each entry, at one passage a minute
_DEPTH_COST = 2  # a story's second quote is worth a third of its first, so breadth comes before depth
_NEW_SHARE = 0.6  # of a sentence's terms, absent from earlier airings, that makes it news
_MOST_LEANING = 2
_MOST_AIRINGS_READ = 12  # of one story, spread over the day; more would add time and little else
_FEWEST_TERMS = 7  # with fewer, a scrap of talk is no story
_APART_WORDS, _APART = 150, to_samples(120)  # pieces closer than this are parts of one airing
_AIRINGS_POWER, _BRIEF_WORDS = 0.7, 20  # prominence grows with the airings, and slowly with their length past this


class Quote:
    def __init__(self, story: int, span: WordSpan) -> None:
        self.story = story  # an index into the day's stories
        self.span = span


class Entry:
    """An entry with no quotes is one of the rest, listed in a line."""

    def __init__(self, airings: list[Quote], headline: list[str], prominence: float) -> None:
        self.airings = airings  # each spans a whole airing, and names the story in which that starts
        self.headline = headline
        self.prominence = prominence
        self.summary: list[Quote] = []
        self.later: list[Quote] = []  # what was new after the first airing


class _Offer:
    """A passage that an entry might quote."""

    def __init__(self, number: int, piece: Story, span: WordSpan, earlier_terms: set[str]) -> None:
        self.quote = Quote(number, span)
        self.transcript = piece.transcript
        self.n_words = span.stop - span.first
        self.terms = set(piece.bag(span))
        self.is_later = bool(earlier_terms) and len(self.terms - earlier_terms) > _NEW_SHARE * len(self.terms)


def digest(
    stories: list[Story],
    minutes: float = 5,
    settings: Settings | None = None,
    rank: "Rank" = gist,
    length: Length | None = None,
) -> list[Entry]:
    """Return the entries for stories that are in order of time, and may come from several transcripts.

    `length` sets how much each entry asks for, and `minutes` how much they get in all. `rank` is given an
    entry's airings as one new story, so it must not look words up in any one recording's sound.
    """
    entries: list[Entry] = []
    bids = []
    for cluster in clusters(stories):
        if sum(piece.n_terms for _, piece in cluster) >= _FEWEST_TERMS:
            entry, offers = _entry(_airings(cluster), settings or Settings(), rank, length or Length())
            for k, offer in enumerate(offers):
                bids.append((-entry.prominence / (1 + _DEPTH_COST * k), len(entries), k, offer))
            entries.append(entry)
    words_left = minutes * READING_WORDS_PER_MINUTE
    for _, number, k, offer in sorted(bids, key=lambda bid: bid[:3]):
        entry = entries[number]
        cost = offer.n_words if k else offer.n_words + _HEADING_WORDS
        if cost <= words_left and (k == 0 or entry.summary):
            words_left -= cost
            quotes = entry.later if offer.is_later else entry.summary
            quotes.append(offer.quote)
    for entry in entries:
        for quotes in (entry.summary, entry.later):
            quotes.sort(key=lambda quote: (quote.story, quote.span))
    return sorted(
        entries, key=lambda entry: (not entry.summary, -entry.prominence, entry.airings[0].story, entry.airings[0].span)
    )


def _airings(cluster: list[tuple[int, Story]]) -> "list[Airing]":
    airings = [cluster[:1]]
    for (_, before), (i, piece) in zip(cluster, cluster[1:]):
        if _is_same_airing(before, piece):
            airings[-1].append((i, piece))
        else:
            airings.append([(i, piece)])
    return airings


def _is_same_airing(before: Story, piece: Story) -> bool:
    words, last, first = piece.transcript, before.span.stop - 1, piece.span.first
    return (
        before.transcript is words and first - last < _APART_WORDS and words.starts[first] - words.ends[last] < _APART
    )


def _entry(airings: "list[Airing]", settings: Settings, rank: "Rank", length: Length) -> tuple[Entry, list[_Offer]]:
    """Return the entry, and the passages that it would like to quote, best first."""
    mean_words = sum(piece.n_words for airing in airings for _, piece in airing) / len(airings)
    prominence = len(airings) ** _AIRINGS_POWER * log(1 + mean_words / _BRIEF_WORDS)
    n_read = min(len(airings), _MOST_AIRINGS_READ)
    read = [airings[k * (len(airings) - 1) // max(1, n_read - 1)] for k in range(n_read)]
    whole = _together(read)
    offers: list[_Offer] = []
    scores = [] if length.ngram else rank([whole], settings, length)[0]
    earlier_terms: set[str] = set()
    for airing in read:
        for number, piece in airing:
            spans = piece.spans
            if length.ngram:
                spans, means = ngrams(piece, length.ngram, settings)
                scores += means
            offers += [_Offer(number, piece, span, earlier_terms) for span in spans]
        earlier_terms.update(term for _, piece in airing for term in piece.counts)
    ranked = [offers[k] for k in best_first(scores) if length.min_score is None or scores[k] >= length.min_score]
    places = [Quote(airing[0][0], WordSpan(airing[0][1].span.first, airing[-1][1].span.stop)) for airing in airings]
    return Entry(places, keywords([whole], _HEADLINE_KEYWORDS), prominence), _wanted(ranked, length, mean_words)


def _wanted(ranked: list[_Offer], length: Length, airing_words: float) -> list[_Offer]:
    """Take the best passages that read well and differ. The first is never one that was new later."""
    taken: list[_Offer] = []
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


def _fits(offer: _Offer, taken: list[_Offer], length: Length) -> bool:
    """Tell whether a sentence reads well alone, or a run of words is clear of those taken."""
    first, stop = offer.quote.span
    if not length.ngram:
        return leaning(offer.transcript, first, stop) < _MOST_LEANING
    others = [other.quote.span for other in taken if other.transcript is offer.transcript]
    return all(stop <= other.first or other.stop <= first for other in others)


def _together(airings: "list[Airing]") -> Story:
    """Copy the airings' sentences into one story."""
    transcript, spans = Transcript(), []
    for piece in (piece for airing in airings for _, piece in airing):
        for first, stop in piece.spans:
            spans.append(WordSpan(len(transcript), len(transcript) + stop - first))
            for i in range(first, stop):
                transcript.append(piece.transcript[i])
    return Story(transcript, spans)
