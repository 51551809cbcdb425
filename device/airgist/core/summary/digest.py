"""The digest of a day: each story once, the most prominent first, within a reading time."""

from math import log

from airgist.core.summary.clustering import threads
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.gist import gist, leaning
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import best_first
from airgist.core.summary.story import Story
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples

READING_WORDS_PER_MINUTE = 220
_HEADLINE_KEYWORDS = 4
_HEADING_WORDS = 8  # what a headline and its times cost a reader
_MOST_SENTENCES, _MOST_LATER = 3, 2
_NEW_SHARE = 0.6  # of a sentence's terms, unheard in earlier airings, that makes it news
_MOST_AIRINGS_READ = 12  # of one story, spread over the day; more would add time and little else
_FEWEST_TERMS = 7  # with fewer, a scrap of talk is no story
_APART_WORDS, _APART = 150, to_samples(120)  # pieces closer than this are parts of one airing


class Quote:
    def __init__(self, story: int, span: tuple[int, int]) -> None:
        self.story = story  # an index into the day's stories
        self.span = span


class Entry:
    """An entry with no quotes is one of the rest, listed in a line."""

    def __init__(self, airings: list[Quote], headline: list[str], prominence: float) -> None:
        self.airings = airings  # the first sentence of each time it was heard
        self.headline = headline
        self.prominence = prominence
        self.summary: list[Quote] = []
        self.later: list[Quote] = []  # what was new after the first airing


def digest(stories: list[Story], minutes: float = 5, settings: Settings | None = None) -> list[Entry]:
    """`stories` are in order of time, and may come from several transcripts."""
    entries: list[Entry] = []
    offers = []
    for thread in threads(stories):
        if sum(piece.n_terms for _, piece in thread) >= _FEWEST_TERMS:
            entry, quotes = _entry(thread, settings or Settings())
            # A story's second sentence is worth a third of its first, so breadth comes before depth.
            offers += [(-entry.prominence / (1 + 2 * k), len(entries), k, offer) for k, offer in enumerate(quotes)]
            entries.append(entry)
    words_left = minutes * READING_WORDS_PER_MINUTE
    for _, number, k, (quote, is_new) in sorted(offers, key=lambda offer: offer[:3]):
        entry = entries[number]
        cost = quote.span[1] - quote.span[0] + _HEADING_WORDS * (k == 0)
        if cost <= words_left and (k == 0 or entry.summary):
            words_left -= cost
            (entry.later if is_new else entry.summary).append(quote)
    for entry in entries:
        for quotes_taken in (entry.summary, entry.later):
            quotes_taken.sort(key=lambda quote: (quote.story, quote.span))
    return sorted(
        entries, key=lambda entry: (not entry.summary, -entry.prominence, entry.airings[0].story, entry.airings[0].span)
    )


def _entry(thread: list[tuple[int, Story]], settings: Settings) -> tuple[Entry, list[tuple[Quote, bool]]]:
    """The entry, and the quotes that it would like, best first, each with whether it was new later."""
    airings = [thread[:1]]
    for (_, before), (i, piece) in zip(thread, thread[1:]):
        if _is_same_airing(before, piece):
            airings[-1].append((i, piece))
        else:
            airings.append([(i, piece)])
    n_words = sum(piece.n_words for _, piece in thread)
    prominence = len(airings) ** 0.7 * log(1 + n_words / len(airings) / 20)

    n_read = min(len(airings), _MOST_AIRINGS_READ)
    read = [airings[k * (len(airings) - 1) // max(1, n_read - 1)] for k in range(n_read)]
    whole, quotes, is_new = _together(read)
    scores = gist([whole], settings, Length())[0]
    offers: list[tuple[Quote, bool]] = []
    said: set[str] = set()
    for k in best_first(scores):
        terms, later = set(whole.bag(whole.spans[k])), is_new[k]
        room = sum(1 for _, new in offers if new == later) < (_MOST_LATER if later else _MOST_SENTENCES)
        reads_well = leaning(whole.transcript, *whole.spans[k]) < 2 and 2 * len(terms & said) < len(terms)
        if (room and reads_well) if offers else not later:
            offers.append((quotes[k], later))
            said |= terms
    return Entry(
        [Quote(airing[0][0], airing[0][1].spans[0]) for airing in airings],
        keywords([whole], _HEADLINE_KEYWORDS),
        prominence,
    ), offers


def _is_same_airing(before: Story, piece: Story) -> bool:
    words, last, first = piece.transcript, before.spans[-1][1] - 1, piece.spans[0][0]
    return (
        before.transcript is words and first - last < _APART_WORDS and words.starts[first] - words.ends[last] < _APART
    )


def _together(airings: list[list[tuple[int, Story]]]) -> tuple[Story, list[Quote], list[bool]]:
    """The airings as one story, with each sentence's origin, and whether earlier airings lacked it."""
    transcript, spans, quotes, is_new = Transcript(), [], [], []
    heard: set[str] = set()
    for airing in airings:
        for i, piece in airing:
            for span in piece.spans:
                spans.append((len(transcript), len(transcript) + span[1] - span[0]))
                for word in range(*span):
                    transcript.append(piece.transcript[word])
                terms = set(piece.bag(span))
                quotes.append(Quote(i, span))
                is_new.append(bool(heard) and len(terms - heard) > _NEW_SHARE * len(terms))
        heard.update(term for _, piece in airing for term in piece.counts)
    return Story(transcript, spans), quotes, is_new
